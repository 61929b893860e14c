// The texts of sample rows, which follow each change of the wording.
import { ask, latest, plainly } from "./api.js";
import { pager } from "./pager.js";
import { fillList, noun, on, state, tell } from "./state.js";

const panel = byId("samples");
let column = "";

function sample({ name, place, alike, preview, needs_review }) {
  const about = [place, alike && `${counted(alike, noun())} of this kind`].filter(Boolean).join(" · ");
  const caution = needs_review || (preview ? "" : "the wording leaves out all its facts");
  return html("article", {},
    html("h3", {}, name, " ", html("small", {}, about)), html("p", {}, preview), html("p", { class: "note caution" }, caution && `To review: ${caution}.`));
}

// In the form, a line is known by its red field and not by its number.
const located = (message) => message.replace(/^the wording, line (\d+)/, byId("as-text").checked ? "Line $1" : "In the marked sentence");

function judge(mistake, warnings = []) {
  byId("wording-error").textContent = located(mistake);
  fillList(byId("wording-warnings"), warnings.map((warning) => plainly(warning).replace(/^the wording, l/, "L")));
  panel.classList.toggle("failed", Boolean(mistake));
  if (mistake) panel.scrollTop = 0;
  tell("mistake", +mistake.match(/^the wording, line (\d+)/)?.[1] || 0);
}

const load = latest(async (signal) => {
  if (!state.file || byId("words").hidden) return;
  const answer = await ask("preview", { ...rows.wanted(), column, show: "samples", wording: state.wording }, signal);
  rows.show(answer.rows.map(sample), answer.found, "");
  judge("", answer.warnings);
}, judge);
const rows = pager(panel, 4, load);

on("step", () => load.now());
on("wording", () => load.soon());
on("column", (name) => {
  column = name;
  rows.rewind();
  load.soon();
});
on(["closed", "unread"], () => {
  load.cancel();
  rows.clear();
  column = "";
  judge("");
});
