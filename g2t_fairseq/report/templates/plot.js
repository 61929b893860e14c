// The plot of the chosen metric against diversity.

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

const showPlot = (metric) => byId("plot")?.replaceChildren(plot(metric, byId("plot").clientWidth));
