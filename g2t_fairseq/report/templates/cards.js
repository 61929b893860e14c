// A graph's card: its drawing, each system's texts with their findings, and the references.

function marked({ text, findings }) {
  const letters = [...text]; // spans count code points
  const parts = [];
  let done = 0;
  for (const { span, kind } of findings.filter((f) => f.span).sort((a, b) => a.span[0] - b.span[0])) {
    if (span[0] < done) continue;
    parts.push(letters.slice(done, span[0]).join(""), html("mark", { class: kind }, letters.slice(...span).join("")));
    done = span[1];
  }
  return [...parts, letters.slice(done).join("")];
}

const letter = (index) => (index < 26 ? "" : letter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function entityGrid({ grid, sentences, coherence }) {
  const rows = grid.map(([entity, marks]) => row(entity, [...marks].map((mark) => html("td", {}, mark))));
  return html("details", { class: "grid note" },
    html("summary", {}, `Entity grid: this order of sentences beats ${coherence.toFixed(0)}% of its shuffles`),
    html("ol", {}, ...sentences.map((sentence) => html("li", {}, sentence))),
    wide("Entity grid", html("table", {}, headings("Entity", ...sentences.map((_, n) => `Sentence ${n + 1}`)), ...rows)),
    html("p", {}, "Each cell is the entity's role in that sentence: S subject, O object, X other, - absent."));
}

// A missing name is one fault to the reader, however many facts it takes with it.
function summarised(findings) {
  const missing = new Map();
  for (const { name } of findings.filter((f) => f.kind === "omission")) missing.set(name, (missing.get(name) ?? 0) + 1);
  return [
    ...[...missing].map(([name, facts]) => ({ kind: "omission", note: `omission: no mention of ${name} (${counted(facts, "fact")})` })),
    ...findings.filter((finding) => finding.kind !== "omission"),
  ];
}

function description(text, button) {
  const item = html("li", {}, ...(text.text.trim() ? marked(text) : [html("i", {}, "(empty)")]));
  if ("match" in text) item.append(" ", html("small", { class: "match" }, `BLEU ${text.bleu.toFixed(1)} against ${letter(text.match)}`));
  const notes = summarised(text.findings).map(({ kind, note }) => html("li", {}, html("span", { class: kind }, note)));
  if (notes.length) item.append(html("ul", { class: "findings" }, ...notes));
  item.append(button, text.grid ? entityGrid(text) : "");
  return item;
}

// Appends the card to `list`. The chosen system, if any, comes first, and its omissions are drawn.
function addCard(list, graph, chosen) {
  const drawing = html("div", {}), caption = html("figcaption", { class: "note" }), texts = html("div", {});
  const buttons = [];
  // The drawing shows the omissions of one text at a time.
  function draw(button) {
    for (const other of buttons) other.setAttribute("aria-pressed", other === button);
    caption.textContent = button ? `Red: left out by ${button.source}.` : "";
    drawGraph(drawing, graph.facts, button?.omitted);
  }
  function omissionButton(text, system, number) {
    const omitted = text.findings.filter((finding) => finding.kind === "omission").map((finding) => finding.triple);
    if (!omitted.length) return "";
    const source = data.systems[system] + (graph.sets[system].texts.length > 1 ? `, text ${number + 1}` : "");
    const button = Object.assign(html("button", { class: "show" }, "Show in the drawing"), { omitted, source, system });
    button.onclick = () => {
      draw(button.getAttribute("aria-pressed") === "true" ? undefined : button);
      drawing.scrollIntoView({ block: "nearest" });
    };
    buttons.push(button);
    return button;
  }
  for (const system of [...graph.sets.keys()].sort((a, b) => (b === chosen) - (a === chosen))) {
    const set = graph.sets[system], items = set.texts.map((text, n) => description(text, omissionButton(text, system, n)));
    const score = set.multi === null || items.length === 1 ? "" : html("small", {}, ` MS-BLEU ${set.multi.toFixed(1)}`);
    texts.append(html("div", { class: system === chosen ? "set chosen" : "set" },
      html("h4", {}, data.systems[system], score), html("ol", { class: items.length > 1 ? "" : "single" }, ...items)));
  }
  if (graph.references.length) {
    texts.append(html("div", { class: "set references" },
      html("h4", {}, "References"), html("ol", { type: "A" }, ...graph.references.map((text) => html("li", {}, text)))));
  }
  const about = [graph.category, graph.facts.length && counted(graph.facts.length, "fact")].filter(Boolean).join(", ");
  const figure = graph.facts.length ? html("figure", {}, drawing, caption) : "";
  list.append(html("article", {}, html("h3", {}, html("span", {}, graph.id), " ", html("small", {}, about)), figure, texts));
  draw(buttons.find((button) => button.system === chosen));
}
