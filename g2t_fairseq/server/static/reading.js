// Showing how the file was read, and reading it in another way.
import { ask, health, latest, plainly, request } from "./api.js";
import { fillList, noun, number, on, option, state, tell } from "./state.js";

const FORMATS = {
  rows: "a thing in each row", table: "a triple in each row", lines: "typed triples", json: "JSON", rdf: "RDF",
  rdfxml: "RDF/XML", xml: "WebNLG", graphml: "GraphML", neo4j: "a Neo4j export", sparql: "query results", e2e: "E2E",
};
const ENCODINGS = {
  cp1252: "Western European", cp1250: "Central European", cp1251: "Cyrillic", cp1253: "Greek",
  cp1254: "Turkish", mac_roman: "Old Mac", cp932: "Japanese", gb18030: "Chinese", cp949: "Korean", "utf-16-le": "UTF-16",
};
const TYPES = { name: "names", text: "texts", truth: "yes or no", address: "addresses", coordinates: "coordinates" };
const KINDS = {
  code: "text, as written", number: "numbers: 1,234.5", "decimal comma": "numbers: 1.234,5", year: "years",
  "day first": "dates, day first", "month first": "dates, month first", truth: "yes or no",
};
const form = byId("how"), fields = form.elements;
let types = new Map(); // the kinds that the user has chosen, by column

function offer(select, pairs, automatic = "automatic") {
  const chosen = select.value;
  select.replaceChildren(option("", automatic), ...pairs.map((pair) => option(...pair)));
  select.value = pairs.some(([value]) => value === chosen) ? chosen : "";
  select.parentNode.hidden = !pairs.length;
}

const offerSheets = ({ sheets }) => offer(fields.sheet, sheets.length > 1 ? sheets.map((name) => [name]) : []);

function columnRow({ name, type, examples }) {
  const found = types.has(name) ? "automatic" : (TYPES[type] ?? `${type}s`);
  const select = html("select", { "aria-label": `What ${name} holds` }, option("", found),
    html("optgroup", { label: "Read it as" }, ...Object.entries(KINDS).map((pair) => option(...pair))));
  select.value = types.get(name) ?? "";
  select.oninput = () => (select.value ? types.set(name, select.value) : types.delete(name));
  return row(name, [html("td", {}, select), html("td", {}, examples.join(" · "))]);
}

function show(file) {
  const { all, samples } = file.counts, passed = all - samples, focused = document.activeElement.ariaLabel;
  byId("file-name").textContent = file.name;
  byId("read-as").textContent = `${file.name}: ${counted(all, noun())}${passed ? `, ${number(passed)} of them passed over` : ""}`;
  const short = (message) => plainly(message.startsWith(file.name) ? message.slice(file.name.length + 2) : message);
  const notes = file.notes.map((note) => short(note).replace(/^line \d+: each row is named by (.*)/, "Each row takes its name from “$1”"));
  fillList(byId("notes"), [`Its format is “${file.format}”: ${FORMATS[file.format] ?? file.format}`, ...notes]);
  fillList(byId("warnings"), file.warnings.map(short));
  offer(fields.subject_column, file.header.map((name) => [name]));
  offerSheets(file);
  fields.subject_key.parentNode.hidden = file.format !== "json" && !fields.subject_key.value;
  byId("columns").tBodies[0].replaceChildren(...file.columns.map(columnRow));
  if (focused) [...form.querySelectorAll("td select")].find((select) => select.ariaLabel === focused)?.focus();
}

const read = latest(async (signal, isFirst) => {
  state.file = state.run = null;
  tell("unread");
  byId("file-error").textContent = "";
  byId("file-status").textContent = "Reading…";
  const given = [...new FormData(form)].filter(([, value]) => value.trim());
  const { subject_key, ...how } = Object.fromEntries(given.map(([name, value]) => [name, name === "max_facts" ? +value : value]));
  state.file = await ask("read", { subject_column: subject_key, ...how, types: Object.fromEntries(types) }, signal);
  show(state.file);
  byId("file-status").textContent = "";
  form.hidden = byId("summary").hidden = byId("columns").hidden = false;
  if (isFirst) byId("read-as").focus();
  tell("read");
}, (message) => {
  byId("file-status").textContent = "";
  byId("file-error").textContent = message;
  byId("summary").hidden = byId("columns").hidden = true;
  form.hidden = false;
  if (message.includes("Key that names")) fields.subject_key.parentNode.hidden = false;
  if (message.includes("“Encoding” below")) fields.encoding.focus();
  // Another sheet of the workbook may well be read.
  request(`files/${state.key}`).then((response) => response.json()).then(offerSheets, () => {});
});

form.onchange = form.onsubmit = (event) => {
  event.preventDefault();
  if (event.target === fields.sheet || event.target === fields.input_format) {
    offer(fields.subject_column, []); // the columns may be others now
    types = new Map();
  }
  read.now();
};
on("uploaded", () => read.now(true));
on("closed", () => {
  read.cancel();
  form.reset();
  types = new Map();
  for (const select of [fields.subject_column, fields.sheet]) offer(select, []);
  form.hidden = byId("summary").hidden = fields.subject_key.parentNode.hidden = true;
});
offer(fields.encoding, Object.entries(ENCODINGS), "UTF-8");
health.then(({ formats }) => offer(fields.input_format, formats.map((name) => [name, `${name}: ${FORMATS[name] ?? ""}`])));
