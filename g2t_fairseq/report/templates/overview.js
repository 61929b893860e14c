// The tables that depend on the chosen metric: the tests of all pairs, and the breakdowns.

function pairRows(metric) {
  function cell(a, b) {
    const p = metric.p[a][b], difference = metric.scores[a].value - metric.scores[b].value;
    if (a === b || p === null) return html("td", {}, a === b ? "" : "not comparable");
    const verdict = p >= data.significant ? "" : difference > 0 === metric.higher_is_better ? "better" : "worse";
    const text = `${difference < 0 ? "−" : "+"}${Math.abs(difference).toFixed(2)}`;
    return html("td", { class: verdict }, text + { better: " ▲", worse: " ▼", "": "" }[verdict],
      html("small", {}, `p = ${p.toFixed(3)}`));
  }
  const rows = data.systems.map((name, a) => row(name, data.systems.map((_, b) => cell(a, b))));
  return [headings(metric.label, ...data.systems), ...rows];
}

function breakdown(by, metric) {
  const groups = data.groups.filter((group) => group.by === by);
  if (!groups.length) return "";
  const merit = (values) => values[metric.key] * (metric.higher_is_better ? 1 : -1);
  const merits = groups.flatMap((group) => group.values.map(merit));
  const top = merits.reduce((a, b) => Math.max(a, b)), range = top - merits.reduce((a, b) => Math.min(a, b)) || 1;
  const rows = groups.map((group) => {
    const number = data.groups.indexOf(group), best = Math.max(...group.values.map(merit));
    const ranked = metric.comparable && group.values.some((values) => merit(values) < best);
    const cells = group.values.map((values, system) =>
      html("td", { style: `background: rgb(232 140 80 / ${(0.6 * (top - merit(values))) / range})` },
        html("button", { id: `group-${number}-${system}`, "data-system": system, "data-group": number }, values[metric.key].toFixed(1)),
        ranked && merit(values) === best ? "★" : ""));
    return row(group.label, [html("td", { class: "note" }, group.graphs.length), ...cells]);
  });
  const title = `${metric.label} by ${by}`;
  return html("div", {}, html("h3", {}, title),
    wide(title, html("table", { id: `by-${by}` }, headings("", "Graphs", ...data.systems), ...rows)));
}

function showTables(metric) {
  byId("pairs")?.replaceChildren(...pairRows(metric));
  byId("breakdowns")?.replaceChildren(breakdown("size", metric), breakdown("category", metric));
}
