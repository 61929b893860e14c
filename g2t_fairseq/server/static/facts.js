// A row's facts: a list for a table's row, which would only draw as a star, and else a drawing.
import { state } from "./state.js";

const redraws = new WeakMap();

// The facts that `findings` are about are marked. The container must be in the page.
export function showFacts(container, facts, findings = []) {
  const faults = findings.filter(({ triple }) => triple);
  if (state.file.is_table) {
    const kindOf = (fact) => faults.find(({ triple }) => fact.every((part, at) => part === triple[at]))?.kind ?? "";
    const rows = facts.map((fact) => row(fact[1], [html("td", { class: kindOf(fact) }, fact[2])]));
    container.classList.remove("drawing");
    return container.replaceChildren(html("table", { class: "facts", "aria-label": "Facts" }, ...rows));
  }
  const red = leftOut(findings);
  const misstated = faults.filter(({ kind }) => kind === "misstatement").map(({ triple }) => triple);
  redraws.set(container, () => drawGraph(container, facts, [...red.facts, ...misstated], red.names));
  redraws.get(container)();
}

let width = innerWidth;
addEventListener("resize", () => {
  if (width === innerWidth) return;
  width = innerWidth;
  for (const drawing of document.querySelectorAll("section:not([hidden]) .drawing")) redraws.get(drawing)?.();
});
