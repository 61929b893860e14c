// Finding graphs by whole words, whatever their case, accents and punctuation.

// A number with its decimals, a character of a script without spaces, a word, or a symbol.
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]";
const WORD = new RegExp(`\\d+(?:[.,]\\d+)+|${UNSPACED}|(?:(?!${UNSPACED})[\\p{L}\\p{M}\\p{N}])+|(?!\\|)\\p{S}`, "gu");
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => plain(text).match(WORD) ?? [];
// Each field's words between spaces, on a line of their own, so that no phrase spans two fields.
const spaced = (fields) => fields.map((field) => ` ${wordsOf(field).join(" ")} `).join("\n");

function searchedIn(graph, system) {
  graph.spaced ??= spaced([graph.id, graph.category ?? "", ...graph.written, ...graph.facts.map((fact) => fact.join(" ")), ...graph.references]);
  const sets = system === undefined ? graph.sets : [graph.sets[system]];
  return [graph.spaced, ...sets.map((set) => (set.spaced ??= spaced(set.map(({ text }) => text))))];
}

// The graphs that the strictest reading of the query finds, among the texts of `system` if one is
// given. A reading is a list of needles, all of which a graph must have.
function search(query, system) {
  const words = wordsOf(query), all = [...data.graphs.keys()];
  if (!words.length) return query.trim() ? { found: [], needles: [], note: "Search for a word or a number." } : { found: all, needles: [] };
  const readings = [
    [[` ${words.join(" ")} `], ""],
    [[` ${words.join(" ")}`], `None has exactly this, so “${words.at(-1)}” is taken as the start of a word.`],
    [words.map((word) => ` ${word} `), "None has these words in a row, so these have them apart."],
  ];
  for (const [needles, note] of readings) {
    const found = all.filter((index) => needles.every((needle) => searchedIn(data.graphs[index], system).some((part) => part.includes(needle))));
    if (found.length) return { found, needles, note };
  }
  return { found: [], needles: [] };
}

// Shows where the needles stand in the texts under `root`, without changing its elements.
function highlight(root, needles) {
  if (!CSS.highlights) return;
  const ranges = new Highlight();
  for (const text of needles.length ? root.querySelectorAll(".text") : []) {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), words = [];
    while (walker.nextNode()) {
      const node = walker.currentNode;
      for (const { 0: word, index } of node.data.matchAll(WORD)) words.push({ node, start: index, end: index + word.length, key: plain(word) });
    }
    for (const needle of needles) {
      const length = needle.trim().split(" ").length;
      for (let at = 0; at + length <= words.length; at++) {
        const run = words.slice(at, at + length), first = run[0], last = run.at(-1);
        if (!` ${run.map((word) => word.key).join(" ")} `.startsWith(needle)) continue;
        ranges.add(new StaticRange({ startContainer: first.node, startOffset: first.start, endContainer: last.node, endOffset: last.end }));
      }
    }
  }
  CSS.highlights.set("found", ranges);
}
