"use strict";

// Draws a graph. It needs dagre.min.js and drawing.css, and defines `drawGraph` and `leftOut`.
//
//   drawGraph(container, facts, marked, names)
//
// `facts` is a list of [subject, predicate, object], and `marked` lists those of them to show in
// red. `names` lists entities to show in red without their facts. The drawing takes the place of
// the container's content and is fitted to its width, so the container must be in the page. Names
// enter the page only as text nodes.
const drawGraph = (() => {
  const MOST_FACTS = 60; // beyond this, a table is easier to read than a drawing
  const LINE = 15, PADDING = 7, SMALLEST_SCALE = 0.75;
  // Tried in turn until one fits: the direction of the arrows, and the widest line of a label.
  const LAYOUTS = [["LR", 170], ["TB", 170], ["LR", 110], ["TB", 110], ["LR", 72], ["TB", 72]];
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = "12px system-ui, sans-serif";
  const widthOf = (text) => ruler.measureText(text).width;

  function shape(tag, attributes, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  }

  // Breaks at spaces, and inside a word only if it is far too long for a line.
  function label(text, widest, padding) {
    const words = text.split(/(?<= )/).flatMap((word) => (widthOf(word) > 1.5 * widest ? [...word] : word));
    const lines = [""];
    for (const word of words) {
      if (lines.at(-1) && widthOf((lines.at(-1) + word).trimEnd()) > widest) lines.push("");
      lines[lines.length - 1] += word;
    }
    const width = Math.max(...lines.map((line) => widthOf(line.trimEnd()))) + 2 * padding;
    return { lines, width, height: lines.length * LINE + padding };
  }

  function layOut(facts, rankdir, widest) {
    const graph = new dagre.graphlib.Graph();
    graph.setGraph({ rankdir, nodesep: 12, edgesep: 10, ranksep: 44, marginx: 4, marginy: 4 });
    const ids = new Map(); // numbers, because dagre keeps its nodes as the keys of plain objects
    const idOf = (name, copy = "") => {
      if (!ids.has(name)) ids.set(name, ids.size);
      const id = `n${ids.get(name)}${copy}`;
      graph.setNode(id, { name, ...label(name, widest, PADDING) });
      return id;
    };
    // Facts between the same two entities share one arrow, and each has a line of its label.
    const arrows = new Map();
    for (const fact of facts) {
      // dagre cannot route an arrow from a box to itself, so that one leads to a copy.
      const ends = `${idOf(fact[0])} ${idOf(fact[2], fact[0] === fact[2] ? "copy" : "")}`;
      if (!arrows.has(ends)) arrows.set(ends, []);
      arrows.get(ends).push({ fact, ...label(fact[1], widest * 0.7, 2) });
    }
    for (const [ends, parts] of arrows) {
      const [from, to] = ends.split(" ");
      const width = Math.max(...parts.map((part) => part.width));
      const height = parts.reduce((sum, part) => sum + part.height, 0);
      graph.setEdge(from, to, { parts, width, height, labelpos: "c" });
    }
    dagre.layout(graph);
    return graph;
  }

  // dagre's straight lines can pass behind a tall neighbour. These cross each rank of boxes
  // squarely, and turn only in the gaps between ranks.
  function route(graph, edge) {
    const [along, across, size] = graph.graph().rankdir === "LR" ? ["x", "y", "width"] : ["y", "x", "height"];
    const boxes = [...graph.nodes().map((id) => graph.node(id)), ...graph.edges().map((e) => graph.edge(e))];
    const { points } = graph.edge(edge), from = graph.node(edge.v), to = graph.node(edge.w);
    const sign = Math.sign(to[along] - from[along]);
    const side = (place, end, offset = place[across], depth) => {
      depth ??= Math.max(0, ...boxes.filter((b) => Math.abs(b[along] - place[along]) < 1).map((b) => b[size]));
      return { [along]: place[along] + (end * sign * depth) / 2, [across]: offset };
    };
    const port = (node, point) => node[across] + 0.6 * (point[across] - node[across]);
    const start = port(from, points[0]), finish = port(to, points.at(-1));
    const last = side(to, -1, finish);
    last[along] -= sign * 8; // room for the arrow's head
    return [
      side(from, 1, start, from[size]), side(from, 1, start),
      ...points.slice(1, -1).flatMap((point) => [side(point, -1), side(point, 1)]),
      last, side(to, -1, finish, to[size]),
    ];
  }

  function box({ x, y, width, height, lines }, className) {
    const top = y - ((lines.length - 1) * LINE) / 2;
    return shape("g", { class: className },
      shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 5 }),
      shape("text", {}, ...lines.map((line, n) => shape("tspan", { x, y: top + n * LINE }, line))));
  }

  function arrow(points, className) {
    const [before, tip] = points.slice(-2);
    const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
    return shape("g", { class: className },
      shape("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
      shape("path", { d: "M0 0l-7 -3.5v7z", transform: `translate(${tip.x} ${tip.y}) rotate(${angle})` }));
  }

  function picture(facts, classOf, room) {
    let best;
    for (const [direction, widest] of LAYOUTS) {
      const graph = layOut(facts, direction, widest);
      if (!best || graph.graph().width < best.graph().width) best = graph;
      if (best.graph().width <= room) break;
    }
    const arrows = [], labels = [];
    for (const edge of best.edges()) {
      const { parts, x, y, height } = best.edge(edge);
      arrows.push(arrow(route(best, edge), classOf("arrow", ...parts.map((part) => part.fact))));
      let top = y - height / 2;
      for (const part of parts) {
        labels.push(box({ ...part, x, y: top + part.height / 2 }, classOf("predicate", part.fact)));
        top += part.height;
      }
    }
    const spoken = facts.map((fact) => fact.join(" ")).join("; ");
    const nodes = best.nodes().map((id) => box(best.node(id), classOf("entity", best.node(id).name)));
    return shape("svg", { role: "img", "aria-label": `The graph: ${spoken}` }, ...arrows, ...labels, ...nodes);
  }

  function table(facts, classOf) {
    const node = document.createElement("table");
    for (const fact of facts) {
      const row = Object.assign(node.insertRow(), { className: classOf("fact", fact) });
      for (const [place, part] of fact.entries()) {
        Object.assign(row.insertCell(), { textContent: part, className: place === 1 ? "" : classOf("name", part) });
      }
    }
    return node;
  }

  return (container, facts, marked = [], names = []) => {
    const keys = new Set([...marked, ...names].map((item) => JSON.stringify(item)));
    // An arrow that several facts share is red only if all of them are.
    const classOf = (name, ...some) => (some.every((item) => keys.has(JSON.stringify(item))) ? `${name} marked` : name);
    container.classList.add("drawing");
    if (!facts.length || facts.length > MOST_FACTS) return container.replaceChildren(table(facts, classOf));
    const room = container.clientWidth, svg = picture(facts, classOf, room);
    container.replaceChildren(svg);
    // Measured as drawn, so that nothing is clipped whatever the font.
    const { x, y, width, height } = svg.getBBox();
    svg.setAttribute("viewBox", `${x - 2} ${y - 2} ${width + 4} ${height + 4}`);
    svg.style.width = `${width + 4}px`;
    svg.style.minWidth = `${(width + 4) * SMALLEST_SCALE}px`;
  };
})();

// What to draw in red. A text that lacks only a fact's subject may well state the fact, as in
// "It was released in 2006", so there the name is red and the fact is not.
function leftOut(findings) {
  const omissions = findings.filter((finding) => finding.kind === "omission");
  const lacksSubject = ({ name, triple }) => name === triple[0] && name !== triple[2];
  return {
    facts: omissions.filter((finding) => !lacksSubject(finding)).map((finding) => finding.triple),
    names: omissions.filter(lacksSubject).map((finding) => finding.name),
  };
}
