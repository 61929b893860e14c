"use strict";

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The graph as an indented tree with a row for each fact. An entity that has been drawn before,
// as in a cycle, is drawn again with a dashed edge and without its own facts.
function treeRows(facts) {
  const own = new Map();
  for (const fact of facts) {
    if (!own.has(fact[0])) own.set(fact[0], []);
    own.get(fact[0]).push(fact);
  }
  const objects = new Set(facts.map((fact) => fact[2]));
  const roots = [...own.keys()].sort((a, b) => objects.has(a) - objects.has(b));
  const waiting = roots.reverse().map((name) => ({ name, parent: null, predicate: "" }));
  const rows = [], drawn = new Set();
  while (waiting.length) {
    const row = waiting.pop();
    row.again = drawn.has(row.name);
    if (row.again && !row.parent) continue;
    drawn.add(row.name);
    rows.push(row);
    for (const [, predicate, name] of row.again ? [] : [...(own.get(row.name) || [])].reverse()) {
      waiting.push({ name, parent: row, predicate });
    }
  }
  return rows;
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px system-ui, sans-serif";

function drawGraph(facts, omitted) {
  const short = (text) => ([...text].length > 40 ? [...text].slice(0, 39).join("") + "…" : text);
  const width = (text) => ruler.measureText(short(text)).width;
  const svg = shape("svg", { role: "img", "aria-label": "The graph" });
  let right = 0, y = -14;
  for (const row of treeRows(facts)) {
    y = row.y = y + 28;
    row.x = 1;
    if (row.parent) {
      const from = row.parent.x + 10;
      row.x = from + width(row.predicate) + 20;
      svg.append(
        shape("path", { d: `M${from} ${row.parent.y + 10}V${y + 4}H${row.x}m-5 -3l5 3l-5 3` }),
        shape("text", { x: from + 5, y, class: "predicate" }, short(row.predicate)),
      );
    }
    const box = { x: row.x, y: y - 10, width: width(row.name) + 12, height: 20, rx: 5 };
    svg.append(shape("g", { class: omitted.has(row.name) ? "omitted" : "" },
      shape("title", {}, row.name),
      shape("rect", row.again ? { ...box, "stroke-dasharray": "3 2" } : box),
      shape("text", { x: row.x + 6, y: y + 4 }, short(row.name))));
    right = Math.max(right, box.x + box.width);
  }
  svg.setAttribute("width", right + 2);
  svg.setAttribute("height", y + 14);
  return svg;
}
