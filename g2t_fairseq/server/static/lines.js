// The wording as a form with a field for each line, so that nobody has to learn the file's syntax.
import { on, option, state, tell } from "./state.js";

const LEAVE_OUT = "leave out";
const PRONOUNS = { it: "it", he: "he", she: "she", none: "its name again" };
// A block is a line with the comments above it, and the draft's examples below it. The `head` is
// what stands before the "|", and is empty for a sentence over several columns.
let blocks = [], ending = [], changed = () => {};

function parse(text) {
  blocks = [];
  ending = [];
  for (const line of text.split("\n")) {
    if (/^# {3}/.test(line) && blocks.length && !ending.length) blocks.at(-1).below.push(line);
    else if (/^\s*(#(?!\{)|$)/.test(line)) ending.push(line);
    else {
      const [, head = "", body] = line.match(/^(?:([^|{"]+?)\s*\|)?\s*(.*)$/s);
      blocks.push({ above: ending.splice(0), head, body, line, below: [] });
    }
  }
}

// A column that has no line of its own gets an empty field, so that it can be worded or left out.
function addMissing() {
  const keyOf = (name) => name.split("=")[0].toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const named = new Set(blocks.map(({ head }) => keyOf(head)));
  const missing = (state.file?.columns ?? []).filter(({ name }) => !named.has(keyOf(name)));
  blocks.push(...missing.map(({ name }) => ({ above: [], head: name, body: "", line: "", below: [] })));
}

const linesOf = ({ above, line, below }) => [...above, ...(line ? [line] : []), ...below];
const whole = () => [...blocks.flatMap(linesOf), ...ending].join("\n");
const report = () => changed(whole());

function set(block, body) {
  // An example would be out of date, and an empty sentence is no line.
  Object.assign(block, { body, below: [], line: block.head && body.trim() ? `${block.head} | ${body}` : body });
  report();
}

function sentenceField(block, id) {
  const field = html("textarea", { id, rows: 2, class: "growing" }, block.body);
  field.placeholder = block.head && "Used where no other sentence has this column";
  field.oninput = () => set(block, field.value.replace(/\s*\n\s*/g, " "));
  field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  field.onfocus = () => tell("column", block.head.split("=")[0].trim());
  return field;
}

function leaveOutBox(block, field) {
  const box = html("input", { type: "checkbox", "aria-label": `Leave out ${block.head}` });
  box.checked = field.hidden = /^le(ave|ft) out\.?\s*(#.*)?$/i.test(block.body);
  if (box.checked) field.value = `The ${block.head.split("=")[0].trim().replaceAll("_", " ")} of {subject} is {object}.`;
  box.onchange = () => set(block, (field.hidden = box.checked) ? LEAVE_OUT : field.value);
  return html("label", { class: "tick" }, box, "Leave out");
}

function removeButton(block) {
  const button = html("button", {}, "Remove");
  button.onclick = () => {
    set(block, "");
    block.node.remove();
    byId("add-line").focus();
  };
  return button;
}

function pronounField(block, id) {
  const select = html("select", { id }, ...Object.entries(PRONOUNS).map((pair) => option(...pair)));
  select.value = block.body.trim().toLowerCase();
  select.onchange = () => set(block, select.value);
  return [html("label", { for: id }, "After its name, a row is called"), select];
}

// Under a question there may be a line that a chat model suggests, and an example of it.
function question(block, at) {
  const text = block.above[at].slice(4), [, line] = block.above[at + 1]?.match(/^# ([^\s?].*\{.*)/) ?? [];
  if (!line || !text.startsWith("Is this right?")) return html("p", { class: "caution" }, text);
  const button = html("button", {}, "Use it");
  button.onclick = () => {
    const isOwn = line.startsWith(`${block.head} |`), place = blocks.indexOf(block);
    block.above.splice(at, 3, ...(isOwn ? [] : [line]));
    if (isOwn) Object.assign(block, { line, below: [] });
    report();
    showLines(whole(), changed);
    blocks[place].node?.querySelector("textarea")?.focus();
  };
  return html("p", { class: "caution" }, text.replace(/ If so, .*/, " "), html("code", {}, line), " ", button);
}

let made = 0;
function nodeOf(block) {
  const id = `line-${made++}`, head = block.head.toLowerCase();
  if (head === "wording format") return "";
  if (head === "pronoun" && !block.body.includes("{")) return (block.node = html("div", { class: "line" }, ...pronounField(block, id)));
  const field = sentenceField(block, id);
  const questions = block.above.flatMap((line, at) => (line.startsWith("# ? ") ? [question(block, at)] : []));
  return (block.node = html("div", { class: "line" },
    html("label", { for: id }, block.head || "A sentence"),
    block.head ? leaveOutBox(block, field) : removeButton(block), ...questions, field));
}

// `onChange` gets the whole text after each edit.
export function showLines(text, onChange) {
  changed = onChange;
  parse(text);
  addMissing();
  byId("lines").replaceChildren(...blocks.map(nodeOf));
}

// It goes first, since sentences are said in the file's order.
byId("add-line").onclick = () => {
  const block = { above: [""], head: "", body: "{subject} ", line: "", below: [] };
  const isSetting = ({ head }) => /^(wording format|pronoun)$/i.test(head);
  const next = blocks.find((other) => other.head && !isSetting(other));
  blocks.splice(next ? blocks.indexOf(next) : blocks.length, 0, block);
  byId("lines").insertBefore(nodeOf(block), next?.node ?? null);
  byId("help").open = true;
  const field = block.node.querySelector("textarea");
  field.focus();
  field.selectionStart = field.value.length;
};

on("mistake", (wrong) => {
  let before = 0;
  for (const block of blocks) {
    block.node?.querySelector("textarea, select").setAttribute("aria-invalid", Boolean(block.line) && before + block.above.length + 1 === wrong);
    before += linesOf(block).length;
  }
});
