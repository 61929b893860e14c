// The list of graphs: which of them the reader's choices select, in which order, a page at a time.
const PAGE = 10;

// The indexes of the graphs to show, out of those `found`. Graphs without a score come last.
function listed(found, { order, kind, group }, chosen, metric) {
  const systems = chosen === undefined ? [...data.systems.keys()] : [chosen];
  const findings = (index) => systems.flatMap((system) => data.graphs[index].sets[system]).flatMap((text) => text.findings)
    .filter((finding) => ["", "any", finding.kind].includes(kind)).length;
  const isScored = (index) => data.by_graph[0][metric.key][index] !== null;
  const merit = (system, index) => data.by_graph[system][metric.key][index] * (metric.higher_is_better ? 1 : -1);
  const worst = (index) => Math.min(...systems.map((system) => merit(system, index)));
  const best = (index) => Math.max(...data.systems.map((_, system) => merit(system, index)));
  const rank = {
    "": () => 0,
    score: (index) => (isScored(index) ? worst(index) : Number.MAX_VALUE),
    behind: (index) => (isScored(index) ? worst(index) - best(index) : Number.MAX_VALUE),
    findings: (index) => -findings(index),
  }[order];
  const inGroup = group && new Set(data.groups[group].graphs);
  return found.filter((index) => (!group || inGroup.has(index)) && (!kind || findings(index)))
    .map((index) => [rank(index), index]).sort((a, b) => a[0] - b[0]).map(([, index]) => index);
}

function orderNote(order, chosen, { label, higher_is_better: rising }) {
  const whose = chosen === undefined ? "any system" : data.systems[chosen];
  return {
    score: `The ${rising ? "lowest" : "highest"} ${label} of ${whose} comes first.`,
    behind: `The widest gap in ${label} between ${whose} and the best comes first.`,
  }[order];
}

function drawCards() {
  for (const article of byId("graphs").children) article.draw();
}

// `turnTo` is called with the number of the page that the reader asks for next.
function showList(choices, metric, turnTo) {
  const chosen = choices.system || data.systems.length === 1 ? Number(choices.system) : undefined;
  const { found, needles, note } = search(choices.search, chosen);
  const graphs = listed(found, choices, chosen, metric), pages = Math.max(Math.ceil(graphs.length / PAGE), 1);
  const page = Math.min(Math.max(parseInt(choices.page) || 1, 1), pages), list = byId("graphs");
  byId("count").textContent = `${graphs.length.toLocaleString("en")} of ${counted(data.graphs.length, "graph")}`;
  byId("how").textContent = [note, orderNote(choices.order, chosen, metric)].filter(Boolean).join(" ");
  list.style.minHeight = `${list.offsetHeight}px`; // so that the page does not jump before the drawings are there
  list.replaceChildren(...graphs.slice((page - 1) * PAGE, page * PAGE).map((index) => card(index, chosen, metric)));
  drawCards();
  highlight(list, needles);
  list.style.minHeight = "";
  byId("page").textContent = `Page ${page} of ${pages}`;
  byId("pages").hidden = pages === 1;
  for (const [id, target] of [["previous", page - 1], ["next", page + 1]]) {
    byId(id).disabled = target < 1 || target > pages;
    byId(id).onclick = () => turnTo(target);
  }
}
