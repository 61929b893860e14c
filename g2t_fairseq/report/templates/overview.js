// What depends on the chosen metric: the tests of all pairs, the plot and the breakdowns.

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

// Maps a metric's scores to pixels, the worse end to `from` and the better to `to`.
function axis({ scores, higher_is_better: rising }, from, to) {
  const least = Math.min(...scores.map((s) => s.low), ...scores.map((s) => s.value));
  const most = Math.max(...scores.map((s) => s.high), ...scores.map((s) => s.value));
  const margin = 0.1 * (most - least) || 1, low = least - margin, high = most + margin;
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) <= 6);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) ticks.push(Number((n * step).toPrecision(8)));
  return { ticks, at: (value) => from + ((to - from) * (rising ? value - low : high - value)) / (high - low) };
}

const COLOURS = ["#1f5fa8", "#b8470f", "#1d7a4c", "#8a3ea8", "#8a6a00", "#b0265e", "#0c7480", "#555"];

// The nearest place for a point's name that is inside the plot and clear of what is `taken`.
function freeSpot({ name, cx, cy }, taken, width, height) {
  const ruler = Object.assign(html("canvas", {}).getContext("2d"), { font: "bold 12px system-ui, sans-serif" });
  const length = ruler.measureText(name).width;
  const spots = [-9, 10, -22, 23, -35, 36, -48, 49].flatMap((rise) =>
    [cx + 6, cx - 6 - length].map((start) => ({ start, end: start + length, y: cy + rise })));
  const inside = (spot) => spot.start > 0 && spot.end < width && spot.y > 6 && spot.y < height;
  const clear = (spot) => taken.every((t) => t.end < spot.start || spot.end < t.start || Math.abs(t.y - spot.y) > 12);
  return spots.find((spot) => inside(spot) && clear(spot)) ?? spots[0];
}

function plot(chosen, width) {
  const diversity = data.metrics.find((metric) => metric.key === data.diversity);
  const quality = chosen === diversity ? data.metrics.find((metric) => metric !== diversity) : chosen;
  const height = 300, left = 50, bottom = height - 40;
  const x = axis(diversity, left, width - 8), y = axis(quality, bottom, 8);
  const line = (x1, y1, x2, y2, more) => svg("line", { x1, y1, x2, y2, ...more });
  const text = (at, content, anchor = "middle") => svg("text", { ...at, "text-anchor": anchor }, content);
  const points = data.systems.map((name, n) => {
    const across = diversity.scores[n], up = quality.scores[n];
    return { name, across, up, cx: x.at(across.value), cy: y.at(up.value), colour: COLOURS[n % COLOURS.length] };
  });
  const taken = points.map(({ cx, cy }) => ({ start: cx - 5, end: cx + 5, y: cy }));
  for (const point of points) {
    const spot = freeSpot(point, taken, width, bottom);
    taken.push(spot);
    point.label = text({ x: spot.start, y: spot.y + 4, fill: point.colour }, point.name, "start");
  }
  const spoken = points.map((p) => `${p.name} ${p.up.value.toFixed(1)} and ${p.across.value.toFixed(1)}`).join("; ");
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${quality.label} and ${diversity.label}: ${spoken}` },
    svg("g", { class: "axes" },
      ...x.ticks.flatMap((tick) => [line(x.at(tick), 8, x.at(tick), bottom), text({ x: x.at(tick), y: bottom + 15 }, tick)]),
      ...y.ticks.flatMap((tick) => [line(left, y.at(tick), width - 8, y.at(tick)), text({ x: left - 5, y: y.at(tick) + 4 }, tick, "end")]),
      text({ x: (left + width) / 2, y: height - 5 }, `${diversity.label} (more varied →)`),
      text({ transform: `translate(12 ${bottom / 2}) rotate(-90)` }, `${quality.label} (better →)`)),
    ...points.flatMap(({ across, up, cx, cy, colour }) => [
      line(x.at(across.low), cy, x.at(across.high), cy, { stroke: colour, opacity: 0.5 }),
      line(cx, y.at(up.low), cx, y.at(up.high), { stroke: colour, opacity: 0.5 }),
      svg("circle", { cx, cy, r: 4, fill: colour })]),
    svg("g", { class: "names" }, ...points.map((point) => point.label)));
}

function breakdown(by, metric) {
  const groups = data.groups.filter((group) => group.by === by);
  if (!groups.length) return "";
  const merit = (values) => values[metric.key] * (metric.higher_is_better ? 1 : -1);
  const merits = groups.flatMap((group) => group.values.map(merit));
  const top = merits.reduce((a, b) => Math.max(a, b)), range = top - merits.reduce((a, b) => Math.min(a, b)) || 1;
  const rows = groups.map((group) => {
    const best = Math.max(...group.values.map(merit));
    const ranked = metric.comparable && group.values.some((values) => merit(values) < best);
    const cells = group.values.map((values, system) =>
      html("td", { style: `background: rgb(232 140 80 / ${(0.6 * (top - merit(values))) / range})` },
        html("button", { "data-system": system, "data-group": data.groups.indexOf(group) }, values[metric.key].toFixed(1)),
        ranked && merit(values) === best ? "★" : ""));
    return row(group.label, [html("td", { class: "note" }, group.graphs.length), ...cells]);
  });
  const title = `${metric.label} by ${by}`;
  return html("div", {}, html("h3", {}, title),
    wide(title, html("table", { id: `by-${by}` }, headings("", "Graphs", ...data.systems), ...rows)));
}

function showOverview(key) {
  const metric = data.metrics.find((candidate) => candidate.key === key);
  byId("pairs")?.replaceChildren(...pairRows(metric));
  byId("plot")?.replaceChildren(plot(metric, byId("plot").clientWidth));
  byId("breakdowns")?.replaceChildren(breakdown("size", metric), breakdown("category", metric));
}
