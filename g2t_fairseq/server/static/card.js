// One row: its texts, which can be edited, copied and signed off, beside its facts.
import { ask } from "./api.js";
import { showFacts } from "./facts.js";
import { checker } from "./findings.js";
import { state } from "./state.js";

// Edits go to the server one at a time, and each field sends only its latest text.
let queue = Promise.resolve();
export const saved = () => queue;

async function copy(field, button) {
  try {
    await navigator.clipboard.writeText(field.value);
  } catch { // there is no such clipboard without TLS, except on this machine
    field.select();
    document.execCommand("copy");
    button.focus();
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

// `onCounts` gets the file's counts after each change. Call `start` once `node` is in the page.
export function card(row, onCounts) {
  const reason = html("p", { class: "caution" }), error = html("p", { class: "error", role: "alert" });
  const facts = html("div", {}), signed = html("input", { type: "checkbox" });
  const key = state.key, title = row.name || row.place;
  let waiting = 0;

  function update() {
    reason.textContent = row.needs_review && `To review: ${row.needs_review}.`;
    signed.checked = row.signed;
  }

  function save(change) {
    state.unsaved.add("texts");
    waiting++;
    queue = queue.then(async () => {
      const body = change();
      waiting--;
      if (!body || key !== state.key) return;
      const answer = await ask(`rows/${row.number}`, body, undefined, "PATCH");
      row = answer.row;
      error.textContent = "";
      onCounts(answer.counts);
      if (!waiting) update();
    }).catch(({ message }) => (error.textContent = `This change is not kept: ${message}`));
  }

  function textBlock(text, index) {
    const field = html("textarea", { class: "growing", rows: 3, "aria-label": `Text ${index + 1} of ${title}` });
    const [copying, checking, undoing] = ["Copy", "Check", "Undo my edit"].map((name) => html("button", {}, name));
    const written = row.written?.[index] ?? "", findings = html("div", {});
    const check = checker(findings, () => ({ row, text: field.value, wording: state.run ? state.run.wording : state.wording }), facts);
    let sent = (field.value = text);
    field.placeholder = row.written || !row.name ? "" : "Not described yet";
    field.oninput = () => {
      undoing.hidden = field.value === written;
      save(() => field.value !== sent && { text: (sent = field.value), index });
      check.soon(700);
    };
    // An emptied text is the written one again, as in a sheet.
    field.onchange = () => !field.value.trim() && undo();
    function undo() {
      field.value = written;
      field.oninput();
    }
    undoing.hidden = text === written;
    undoing.onclick = () => (undo(), field.focus());
    copying.onclick = () => copy(field, copying);
    checking.onclick = () => check.now();
    // The pattern writer says only what the wording says, so its texts need no check.
    const start = () => text && (text !== written || state.run?.model !== "patterns") && check.now();
    return { nodes: [field, html("div", { class: "actions" }, copying, checking, undoing), findings], start };
  }

  const blocks = (row.texts.length ? row.texts : [""]).map(textBlock);
  signed.onchange = () => {
    const change = { signed: signed.checked };
    save(() => change);
  };
  update();
  const tick = html("label", { class: "tick" }, signed, "Sign off");
  if (blocks.length === 1) blocks[0].nodes[1].prepend(tick);
  const node = html("article", { class: "halves" },
    html("h3", {}, row.name, " ", html("small", {}, row.place)),
    html("div", {}, reason, ...blocks.flatMap(({ nodes }) => nodes), blocks.length > 1 ? html("div", { class: "actions" }, tick) : "", error),
    facts);
  return {
    node,
    start() {
      showFacts(facts, row.facts);
      for (const block of blocks) block.start();
    },
  };
}
