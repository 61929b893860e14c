// Checking a text, and showing its findings in place.
import { ask, latest } from "./api.js";
import { showFacts } from "./facts.js";
import { state } from "./state.js";

const KINDS = {
  omission: "Not said", misstatement: "Said with another meaning", unsupported: "Does not follow from the facts",
  addition: "Not in the facts", repetition: "Said twice", spelling: "Misspelt",
};

function marked(text, findings) {
  const letters = [...text], parts = []; // spans count code points
  let done = 0;
  for (const { span, kind } of findings.sort((a, b) => a.span[0] - b.span[0])) {
    if (span[0] < done) continue;
    parts.push(letters.slice(done, span[0]).join(""), html("mark", { class: kind }, letters.slice(...span).join("")));
    done = span[1];
  }
  return html("p", { class: "marked-text" }, ...parts, letters.slice(done).join(""));
}

function explained({ kind, triple, text, name }) {
  const fact = triple && (state.file.is_table ? `${triple[1]}: ${triple[2]}` : triple.join(" – "));
  const about = kind === "spelling" ? `“${text}”, in ${name}` : text ? `“${text}”` : fact;
  return html("li", {}, html("span", { class: kind }, KINDS[kind] ?? kind), ` ${about}`);
}

function verdict(text, { findings, is_checked }) {
  const note = (words) => [html("p", { class: "note" }, words)];
  if (!is_checked) return note("Not checked: the checker needs facts, and reads English only.");
  if (!findings.length) return note("The checker found nothing. It misses errors, so compare the text with the facts.");
  const spans = findings.filter(({ span }) => span);
  const notes = findings.map(explained);
  return [spans.length ? marked(text, spans) : "", html("ul", { class: "findings" }, ...notes)];
}

// A check whose findings go into `container`, and are marked in `facts` too.
// `given` gives the `row`, the `text` and the `wording` as they are at that moment.
export function checker(container, given, facts) {
  const check = latest(async (signal) => {
    const { row, text, wording } = given();
    if (!container.isConnected) return;
    if (!row || !text.trim()) return container.replaceChildren();
    container.replaceChildren(html("p", { class: "note" }, "Checking…"));
    const answer = await ask(`rows/${row.number}/check`, { text, wording }, signal);
    container.replaceChildren(...verdict(text, answer));
    if (facts.offsetParent) showFacts(facts, answer.facts, answer.findings);
  }, (message) => container.replaceChildren(html("p", { class: "note error" }, `Not checked: ${message}`)));
  return {
    ...check,
    soon(delay) {
      container.replaceChildren(); // they were about another text
      check.soon(delay);
    },
  };
}
