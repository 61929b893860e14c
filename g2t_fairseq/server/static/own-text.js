// Checking a pasted text against a row of the file. Nothing of it is kept.
import { ask, latest } from "./api.js";
import { showFacts } from "./facts.js";
import { checker } from "./findings.js";
import { on, option, state } from "./state.js";

const [search, choice, text, findings, facts] = ["search", "row", "text", "findings", "facts"].map((name) => byId(`own-${name}`));
let rows = [];
const check = checker(findings, () => ({ row: rows[choice.selectedIndex], text: text.value, wording: state.wording }), facts);

function choose() {
  showFacts(facts, rows[choice.selectedIndex]?.facts ?? []);
  check.now();
}

const find = latest(async (signal) => {
  const chosen = choice.value;
  ({ rows } = await ask("rows", { search: search.value, count: 30, wording: state.wording }, signal));
  rows = rows.filter((row) => row.name);
  choice.replaceChildren(...rows.map((row) => option(row.number, [row.name, row.place].filter(Boolean).join(", "))));
  if (rows.some((row) => `${row.number}` === chosen)) choice.value = chosen;
  if (!rows.length) choice.append(option("", "No row has these words"));
  choose();
}, (message) => findings.replaceChildren(html("p", { class: "error" }, message)));

search.oninput = () => {
  choice.value = "";
  find.soon(200);
};
choice.onchange = choose;
text.oninput = () => check.soon(500);
on("step", (step) => step === "own" && find.now());
on("closed", () => {
  find.cancel();
  check.cancel();
  search.value = text.value = "";
  for (const node of [choice, findings, facts]) node.replaceChildren();
});
