// The reader's choices. They are kept in the address, and the place and the focus in the history,
// so that Back, a reload and a shared link all lead to the same view.
const controls = [...document.querySelectorAll("[data-state]")], searchField = byId("search");
const DEFAULTS = { metric: data.metrics[0].key, search: "", system: "", order: "", kind: "", group: "", page: "1" };
const READING_TIME = 1500; // milliseconds, after which a search counts as one that the reader has used
let state = {}, drawnWidth = innerWidth;
let typedAt; // while the present step of the history is a search that is still being typed
const chosenMetric = () => data.metrics.find((metric) => metric.key === state.metric);

// Brings the page in line with the address. A value that no control offers is passed over.
function show() {
  const before = state, given = new URLSearchParams(location.hash.slice(1));
  state = {};
  for (const [name, value] of Object.entries(DEFAULTS)) {
    const options = controls.find((control) => control.dataset.state === name)?.options;
    const offered = !options || [...options].some((option) => option.value === given.get(name));
    state[name] = (offered && given.get(name)) || value;
  }
  for (const control of controls) {
    // Setting the same value again would interrupt a phone's keyboard in the middle of a word.
    if (control.value !== state[control.dataset.state]) control.value = state[control.dataset.state];
  }
  if (before.metric !== state.metric) {
    showTables(chosenMetric());
    showPlot(chosenMetric());
  }
  if (Object.keys(state).some((name) => before[name] !== state[name])) {
    showList(state, chosenMetric(), (page) => change({ page: String(page) }, { goTo: "texts" }));
  }
}

const rememberPlace = () => history.replaceState({ top: scrollY, focus: document.activeElement.id }, "");

function change(values, { goTo, replace } = {}) {
  const changed = Object.entries({ ...state, ...values }).filter(([name, value]) => value !== DEFAULTS[name]);
  typedAt = undefined;
  rememberPlace();
  history[replace ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(changed)}`);
  show();
  if (goTo) {
    byId(goTo).focus({ preventScroll: true });
    byId(goTo).scrollIntoView();
  }
  rememberPlace();
}

function restore() {
  const { top = scrollY, focus } = history.state ?? {};
  typedAt = undefined;
  show();
  // Focus in the search field would open a phone's keyboard.
  if (focus && focus !== searchField.id) byId(focus)?.focus({ preventScroll: true });
  scrollTo(0, top);
}

// One search is one step of the history, however many keys it takes, and the next is another.
function applySearch() {
  const typed = searchField.value;
  if (typed === state.search) return;
  const isCorrected = typed && state.search.startsWith(typed) && performance.now() - typedAt < READING_TIME;
  change({ search: typed, page: "1" }, { replace: typedAt && (typed.startsWith(state.search) || isCorrected) });
  if (typed) typedAt = performance.now();
}

function afterPause(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 120);
  };
}

// Only the drawings depend on the width. All else stays, with its focus and its open grids.
function fitWidth() {
  if (drawnWidth === innerWidth) return;
  drawnWidth = innerWidth;
  showPlot(chosenMetric());
  drawCards();
}

for (const control of controls.filter((node) => node.options)) {
  const name = control.dataset.state;
  control.onchange = () => {
    const keepsOrder = name === "metric" && !["score", "behind"].includes(state.order);
    change({ [name]: control.value, page: keepsOrder ? state.page : "1" });
  };
}
searchField.oninput = afterPause(applySearch);
searchField.onchange = () => { // on Enter, and on leaving the field
  applySearch();
  typedAt = undefined;
};
document.addEventListener("click", ({ target }) => {
  const { goto, system, kind = "", group = "" } = target.dataset;
  if (goto) change({}, { goTo: goto });
  if (system) change({ system, kind, group, search: "", page: "1", order: kind ? "findings" : "score" }, { goTo: "texts" });
});
history.scrollRestoration = "manual";
addEventListener("scroll", afterPause(rememberPlace));
addEventListener("resize", afterPause(fitWidth));
addEventListener("popstate", restore);
restore();
