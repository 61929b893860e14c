// A text's entity grid, with a legend whose buttons highlight its cells.
const GRID_COLUMNS = 8; // as many sentences as fit across a phone; later ones get another table
const ROLES = { S: "subject", O: "object", X: "other" };
const LEGEND = { subject: "S subject", object: "O object", other: "X other role", carried: "In neighbouring sentences" };

function gridCell(marks, at) {
  const role = ROLES[marks[at]], isCarried = ROLES[marks[at - 1]] || ROLES[marks[at + 1]];
  return html("td", { class: role ? `${role}${isCarried ? " carried" : ""}` : "absent" }, marks[at]);
}

function gridTable(grid, numbers) {
  const present = grid.filter(([, marks]) => numbers.some((at) => ROLES[marks[at]]));
  return html("table", {}, headings("Entity, in sentence", ...numbers.map((at) => at + 1)),
    ...present.map(([entity, marks]) => row(entity, numbers.map((at) => gridCell(marks, at)))));
}

function gridLegend(tables) {
  const buttons = Object.entries(LEGEND).map(([name, label]) => {
    const button = html("button", { class: name, "aria-pressed": false }, label);
    button.onclick = () => {
      const isOn = button.getAttribute("aria-pressed") === "false";
      for (const other of buttons) other.setAttribute("aria-pressed", isOn && other === button);
      tables.classList.toggle("dimmed", isOn);
      for (const cell of tables.querySelectorAll("td")) cell.classList.toggle("lit", isOn && cell.classList.contains(name));
    };
    return button;
  });
  return html("div", { class: "legend", role: "group", "aria-label": "Highlight in the grid" }, "Highlight:", ...buttons);
}

function entityGrid({ grid, sentences, coherence }) {
  const numbers = [...sentences.keys()], tables = html("div", {});
  for (let at = 0; at < numbers.length; at += GRID_COLUMNS) tables.append(gridTable(grid, numbers.slice(at, at + GRID_COLUMNS)));
  return html("details", { class: "grid note" },
    html("summary", {}, `Entity grid: this order of sentences beats ${coherence.toFixed(0)}% of its shuffles`),
    html("p", {}, "Each row follows one entity through the sentences, and gives its role in each, or a dash where it is absent. ",
      "A coherent text tends to carry the same entities from one sentence to the next, above all as subjects."),
    html("ol", {}, ...sentences.map((sentence) => html("li", {}, sentence))),
    gridLegend(tables), tables);
}
