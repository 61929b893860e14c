"use strict";

// Users' text enters the page only as text nodes. A page of graphs is built at a time.
const PAGE = 25;
const { systems, graphs } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

for (const graph of graphs) {
  const texts = graph.sets.flatMap((set) => set.texts);
  graph.findings = texts.flatMap((text) => text.findings);
  graph.worst = Math.min(...graph.sets.map((set) => set.multi ?? 101));
  graph.searched = plain(
    [graph.id, ...graph.facts.flat(), ...graph.references, ...texts.map((text) => text.text)].join("\n"));
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function marked({ text, findings }) {
  const letters = [...text];  // spans count code points
  const parts = [];
  let done = 0;
  for (const { span, kind } of findings.filter((f) => f.span).sort((a, b) => a.span[0] - b.span[0])) {
    if (span[0] < done) continue;
    parts.push(letters.slice(done, span[0]).join(""), element("mark", kind, letters.slice(...span).join("")));
    done = span[1];
  }
  return [...parts, letters.slice(done).join("")];
}

const letter = (index) => (index < 26 ? "" : letter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function gridOf({ grid, coherence }) {
  const rows = grid.map(([entity, marks]) =>
    element("tr", "", element("th", "", entity), ...[...marks].map((mark) => element("td", "", mark))));
  const summary = element("summary", "", `entity grid: beats ${coherence.toFixed(0)}% of its shuffles`);
  return element("details", "grid", summary, element("table", "", ...rows));
}

function description(text) {
  const item = element("li", "", ...marked(text));
  if ("match" in text) item.append(element("small", "match", `→ ${letter(text.match)}, BLEU ${text.bleu.toFixed(1)}`));
  item.append(element("ul", "", ...text.findings.map((f) => element("li", "", element("span", f.kind, f.note)))));
  if (text.grid) item.append(gridOf(text));
  return item;
}

function card(graph) {
  const omitted = graph.findings.filter((f) => f.kind === "omission").map((f) => f.triple);
  const texts = element("div", "");
  graph.sets.forEach((set, index) => texts.append(
    element("h3", "", systems[index] + (set.multi === null ? "" : ` · MS-BLEU ${set.multi.toFixed(1)}`)),
    element("ol", "", ...set.texts.map(description))));
  if (graph.references.length) {
    const list = element("ol", "", ...graph.references.map((text) => element("li", "", text)));
    texts.append(element("h3", "", "References"), Object.assign(list, { type: "A" }));
  }
  const drawing = element("div", "");
  queueMicrotask(() => drawGraph(drawing, graph.facts, omitted));
  return element("article", "", element("div", "", element("h2", "", graph.id), drawing), texts);
}

const ORDERS = {
  file: () => 0,
  score: (a, b) => a.worst - b.worst,
  findings: (a, b) => b.findings.length - a.findings.length,
};
let listed = [];

function showMore() {
  const shown = byId("graphs").children.length;
  byId("graphs").append(...listed.slice(shown, shown + PAGE).map(card));
  byId("more").hidden = shown + PAGE >= listed.length;
}

function refresh() {
  const words = plain(byId("search").value).split(/\s+/);
  listed = graphs.filter((graph) => words.every((word) => graph.searched.includes(word)));
  listed.sort(ORDERS[byId("order").value]);
  byId("count").textContent = `${listed.length} of ${graphs.length} graphs`;
  byId("graphs").replaceChildren();
  showMore();
}

byId("search").addEventListener("input", refresh);
byId("order").addEventListener("change", refresh);
byId("more").addEventListener("click", showMore);
refresh();
