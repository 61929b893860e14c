// Going through the rows and their texts.
import { ask, latest } from "./api.js";
import { card, saved } from "./card.js";
import { pager } from "./pager.js";
import { number, on, option, state } from "./state.js";

// For each choice, its name and what to say if it has no rows.
const SHOWN = {
  all: ["All", ""],
  review: ["To review", "No row is marked for review. That does not make every text right, so read one of each kind."],
  shapes: ["One of each kind", ""],
  edited: ["Edited", "You have edited no text."],
  signed: ["Signed off", "You have signed off no row."],
};
const show = byId("show"), list = byId("review").querySelector(".list");

let loaded = 0, now = 0; // the rows of the chosen kind

function count(counts) {
  now = counts[show.value];
  for (const choice of show.options) choice.textContent = `${SHOWN[choice.value][0]} (${number(counts[choice.value])})`;
}

const load = latest(async (signal, isOver) => {
  if (!state.file) return;
  await saved();
  const fetched = () => ask("rows", { ...rows.wanted(), show: show.value, wording: state.run?.wording }, signal);
  let answer = await fetched();
  const { review, all, described } = answer.counts;
  if (isOver && !isChosen && all > 10 && described) {
    show.value = review ? "review" : described === all ? "shapes" : "all";
    rows.rewind();
    answer = await fetched();
  }
  count(answer.counts);
  loaded = now;
  const cards = answer.rows.map((row) => card(row, count));
  rows.show(cards.map(({ node }) => node), answer.found, SHOWN[show.value][1]);
  for (const { start } of cards) start();
}, (message) => (byId("run-error").textContent = message));
const rows = pager(byId("review"), 10, load, () => saved().then(() => Math.max(loaded - now, 0)));
let isChosen = false; // or else the page shows what most needs reading

show.append(...Object.entries(SHOWN).map(([value, [name]]) => option(value, name)));
show.onchange = () => {
  isChosen = true;
  rows.rewind();
  load.now();
};
byId("review").querySelector("[type=search]").addEventListener("input", () => {
  if (!isChosen) show.value = "all";
  isChosen = true;
});
on("step", (step) => step === "texts" && load.now());
on("described", ({ isStarting, isOver }) => {
  if (isStarting) {
    load.cancel();
    list.replaceChildren();
  } else if (!list.contains(document.activeElement)) load.now(isOver); // nobody is interrupted while typing
});
on(["closed", "unread"], () => {
  load.cancel();
  rows.clear();
  show.value = "all";
  isChosen = false;
});
