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

// A missing name is one fault to the reader, however many facts it takes with it.
function summarised(findings) {
  const missing = new Map();
  for (const { name } of findings.filter((f) => f.kind === "omission")) missing.set(name, (missing.get(name) ?? 0) + 1);
  return [
    ...[...missing].map(([name, facts]) => ({ kind: "omission", note: `omission: no mention of ${name} (${counted(facts, "fact")})` })),
    ...findings.filter((finding) => finding.kind !== "omission"),
  ];
}

function description(text, isScored, button) {
  const item = html("li", {}, html("span", { class: "text" }, ...(text.text.trim() ? marked(text) : [html("i", {}, "(empty)")])));
  if ("match" in text) item.append(" ", html("small", { class: "match" }, `BLEU ${text.bleu.toFixed(1)} against ${letter(text.match)}`));
  if (!isScored) item.append(" ", html("small", { class: "aside" }, "not in the scores"));
  if (text.unread && data.checked) item.append(" ", html("small", { class: "aside" }, "not checked"));
  const notes = summarised(text.findings).map(({ kind, note }) => html("li", {}, html("span", { class: kind }, note)));
  if (notes.length) item.append(html("ul", { class: "findings" }, ...notes));
  item.append(button, text.grid ? entityGrid(text) : "");
  return item;
}

// A graph's drawing, with the omissions of one text at a time. Where the texts stand under it, and
// not beside it, a copy opens under the text's button, so that the reader stays with the text.
function omissionDrawing(facts) {
  const [figure, copy] = ["main", "copy"].map((name) => html("figure", { class: name }, html("div", {}), html("figcaption", { class: "note" })));
  const buttons = [];
  let pressed;
  function draw() {
    for (const button of buttons) button.setAttribute("aria-pressed", button === pressed);
    const shown = [figure, copy].filter((node) => node.clientWidth);
    for (const node of shown) {
      const { red, source } = (node === shown.at(-1) && pressed) || {};
      node.lastChild.textContent = red ? `Red: left out by ${source}.` : "";
      drawGraph(node.firstChild, facts, red?.facts, red?.names);
    }
  }
  function toggle(button) {
    const top = button.getBoundingClientRect().top;
    pressed = pressed === button ? undefined : button;
    if (pressed) button.after(copy);
    else copy.remove();
    draw();
    scrollBy(0, button.getBoundingClientRect().top - top);
    if (copy.clientWidth) copy.scrollIntoView({ block: "nearest" });
  }
  function buttonFor({ findings }, source, isChosen) {
    const red = leftOut(findings);
    if (!red.facts.length && !red.names.length) return "";
    const button = Object.assign(html("button", { class: "show" }, "Show in the drawing"), { red, source });
    button.onclick = () => toggle(button);
    buttons.push(button);
    if (isChosen) pressed ??= button;
    return button;
  }
  return { figure, draw, buttonFor };
}

// The chosen system, if any, comes first, and its omissions are drawn. Call the card's `draw` once
// it is in the page, and again when its width changes.
function card(index, chosen, metric) {
  const graph = data.graphs[index], drawing = omissionDrawing(graph.facts), texts = html("div", {});
  for (const system of [...graph.sets.keys()].sort((a, b) => (b === chosen) - (a === chosen))) {
    const name = data.systems[system], set = graph.sets[system], score = data.by_graph[system][metric.key][index];
    const items = set.map((text, n) => description(text, n < data.counts[system],
      drawing.buttonFor(text, set.length > 1 ? `${name}, text ${n + 1}` : name, system === chosen)));
    texts.append(html("div", { class: system === chosen ? "set chosen" : "set" },
      html("h4", {}, name, " ", html("small", { class: "score" }, score === null ? "not scored" : `${metric.label} ${score.toFixed(1)}`)),
      html("ol", { class: items.length > 1 ? "" : "single" }, ...items)));
  }
  if (graph.references.length) {
    texts.append(html("div", { class: "set references" }, html("h4", {}, "References"),
      html("ol", { type: "A" }, ...graph.references.map((text) => html("li", { class: "text" }, text)))));
  }
  const about = [graph.category, graph.facts.length && counted(graph.facts.length, "fact")].filter(Boolean).join(", ");
  const title = html("h3", {}, html("span", {}, graph.id), " ", html("small", {}, about));
  return Object.assign(html("article", {}, title, graph.facts.length ? drawing.figure : "", texts), { draw: drawing.draw });
}
