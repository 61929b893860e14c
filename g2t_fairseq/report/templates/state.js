// The list of graphs and its controls. Their state is kept in the address, and the place on the
// page in the history, so that Back, a reload and a shared link all lead to the same view.
const PAGE = 10;
const controls = [...document.querySelectorAll("[data-state]")];
const DEFAULTS = { metric: data.metrics[0].key, search: "", system: "", order: "", kind: "", group: "", page: "1" };
let state = {}, drawnWidth;

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();
const searched = (graph) => (graph.searched ??= plain([
  graph.id, graph.category ?? "", graph.terms, graph.facts.flat().join(" "), ...graph.references,
  ...graph.sets.flatMap((set) => set.texts.map((text) => text.text)),
].join("\n")));

function listed() {
  const sets = (graph) => (state.system ? [graph.sets[state.system]] : graph.sets);
  const findings = (graph) => sets(graph).flatMap((set) => set.texts.flatMap((text) => text.findings))
    .filter((finding) => ["", "any", finding.kind].includes(state.kind));
  const lowest = (graph) => Math.min(...sets(graph).map((set) => set.multi ?? 101));
  const rank = {
    "": () => 0,
    score: lowest,
    behind: (graph) => lowest(graph) - Math.max(...graph.sets.map((set) => set.multi ?? 0)),
    findings: (graph) => -findings(graph).length,
  }[state.order];
  const words = plain(state.search).split(/[\s|]+/).filter(Boolean);
  return (state.group ? data.groups[state.group].graphs.map((index) => data.graphs[index]) : data.graphs)
    .filter((graph) => words.every((word) => searched(graph).includes(word)) && (!state.kind || findings(graph).length))
    .map((graph) => [rank(graph), graph]).sort((a, b) => a[0] - b[0]).map(([, graph]) => graph);
}

function showList() {
  const graphs = listed(), pages = Math.max(Math.ceil(graphs.length / PAGE), 1);
  const page = Math.min(Math.max(parseInt(state.page) || 1, 1), pages), list = byId("graphs");
  const chosen = state.system || data.systems.length === 1 ? Number(state.system) : undefined;
  byId("count").textContent = `${graphs.length.toLocaleString("en")} of ${counted(data.graphs.length, "graph")}`;
  list.style.minHeight = `${list.offsetHeight}px`; // so that the page does not jump while it is empty
  list.replaceChildren();
  for (const graph of graphs.slice((page - 1) * PAGE, page * PAGE)) addCard(list, graph, chosen);
  list.style.minHeight = "";
  byId("page").textContent = `Page ${page} of ${pages}`;
  byId("pages").hidden = pages === 1;
  for (const [id, target] of [["previous", page - 1], ["next", page + 1]]) {
    byId(id).disabled = target < 1 || target > pages;
    byId(id).onclick = () => change({ page: String(target) }, { goTo: "texts" });
  }
}

// Brings the page in line with the address. A value that no control offers is passed over.
function show() {
  const before = state, given = new URLSearchParams(location.hash.slice(1));
  state = {};
  for (const [name, value] of Object.entries(DEFAULTS)) {
    const options = controls.find((control) => control.dataset.state === name)?.options;
    const offered = options ? [...options].some((option) => option.value === given.get(name)) : name !== "metric";
    state[name] = (offered && given.get(name)) || value;
  }
  for (const control of controls) control.value = state[control.dataset.state];
  const resized = drawnWidth !== innerWidth;
  drawnWidth = innerWidth;
  if (resized || before.metric !== state.metric) showOverview(state.metric);
  if (resized || Object.keys(state).some((name) => name !== "metric" && before[name] !== state[name])) showList();
}

const rememberPlace = () => history.replaceState({ top: scrollY }, "");

function change(values, { goTo, replace } = {}) {
  const changed = Object.entries({ ...state, ...values }).filter(([name, value]) => value !== DEFAULTS[name]);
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
  show();
  scrollTo(0, history.state?.top ?? scrollY);
}

function afterPause(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 120);
  };
}

for (const control of controls.filter((node) => node.options)) {
  const name = control.dataset.state;
  control.onchange = () => change({ [name]: control.value, ...(name === "metric" ? {} : { page: "1" }) });
}
// One search is one step of the history, however many keys it takes.
byId("search").oninput = afterPause(() => change({ search: byId("search").value, page: "1" }, { replace: state.search }));
document.addEventListener("click", ({ target }) => {
  const { goto, system, kind = "", group = "" } = target.dataset;
  if (goto) change({}, { goTo: goto });
  if (system) change({ system, kind, group, search: "", page: "1", order: kind ? "findings" : "score" }, { goTo: "texts" });
});
history.scrollRestoration = "manual";
addEventListener("scroll", afterPause(rememberPlace));
addEventListener("resize", afterPause(show));
addEventListener("popstate", restore);
restore();
