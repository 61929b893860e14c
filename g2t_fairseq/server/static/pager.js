// A list of rows with a search field and pages. `load` is called when other rows are wanted.
import { number } from "./state.js";

// `gone` tells how many of the rows on show have left the list since, as by being signed off.
export function pager(container, count, load, gone = () => 0) {
  const search = container.querySelector("[type=search]"), place = html("span", { role: "status" });
  const [back, forward] = ["Previous", "Next"].map((text) => html("button", {}, text));
  const list = container.querySelector(".list");
  let start = 0;
  container.querySelector(".pager").append(back, place, forward);
  search.oninput = () => {
    start = 0;
    load.soon(200);
  };
  for (const [button, step] of [[back, () => -count], [forward, async () => count - (await gone())]]) {
    button.onclick = async () => {
      const rows = await step();
      start = Math.max(start + rows, 0);
      await load.now();
      list.querySelector("article")?.focus();
    };
  }
  return {
    wanted: () => ({ search: search.value, start, count }),
    rewind: () => (start = 0),
    clear() {
      start = 0;
      search.value = "";
      list.replaceChildren();
    },
    show(articles, found, none) {
      for (const article of articles) article.tabIndex = -1;
      list.replaceChildren(...(articles.length ? articles : [html("p", { class: "note" }, search.value ? "No row has these words." : none)]));
      place.textContent = articles.length ? `${number(start + 1)}–${number(start + articles.length)} of ${number(found)}` : "";
      back.parentNode.hidden = !start && found <= count;
      back.disabled = !start;
      forward.disabled = start + count >= found;
    },
  };
}
