// Ways to build elements, for the report and the server's page.
// Users' text enters the page only as text nodes.
const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const headings = (...names) => html("tr", {}, ...names.map((name) => html("th", { scope: "col" }, name)));
const row = (name, cells) => html("tr", {}, html("th", { scope: "row" }, name), ...cells);
// A table that is too wide for the page scrolls by itself, also by keyboard.
const wide = (label, table) => html("div", { class: "wide", tabindex: 0, role: "group", "aria-label": label }, table);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
