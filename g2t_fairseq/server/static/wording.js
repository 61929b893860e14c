// Where the wording comes from and goes to: a draft, the server's own, a file, or the two editors.
import { ask, health, latest, request, saveAs, stem } from "./api.js";
import { showLines } from "./lines.js";
import { on, state, tell } from "./state.js";

const area = byId("wording"), status = byId("wording-status");
let field = null; // the last that was typed in

function typed(text) {
  state.wording = area.value = text;
  state.isOwnWording = true;
  state.unsaved.add("wording");
  tell("wording");
}

function replace(text, own) {
  state.wording = area.value = text;
  state.isOwnWording = own;
  state.unsaved.delete("wording");
  status.textContent = "";
  showLines(area.value, typed);
  tell("wording");
}

const mayReplace = () => !state.unsaved.has("wording") || confirm("Your changes to the wording are not saved. Replace it all the same?");

const start = latest(async (signal) => {
  if (!state.isOwnWording) {
    const given = await (await request("wording", { signal })).json();
    replace(given.wording || (await ask("draft", {}, signal)).wording, false);
  } else showLines(area.value, typed);
  tell("drafted");
}, (message) => {
  replace("", false);
  status.textContent = `No wording could be drafted: ${message}`;
  tell("drafted");
});

const draft = latest(async (signal, model) => {
  status.textContent = "Drafting… A model can take a minute, and typing stops it.";
  replace((await ask("draft", { model }, signal)).wording, true);
  status.textContent = model === "patterns" ? "This is a new draft." : `This is a new draft, with the sentences of ${model} that could be used.`;
}, (message) => (status.textContent = message));

async function wordingIn(file) {
  const notOne = new Error(`${file.name} is not a wording, which is a short text file.`);
  if (file.size > (await health).limits.body / 2) throw notOne;
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    const line = (await file.text()).split(/\r\n|[\r\n]/).findIndex((part) => part.includes("\ufffd")) + 1;
    throw new Error(`${file.name}, line ${line}: not UTF-8 text. Save it as UTF-8, and load it again.`);
  }
  if (text.includes("\0")) throw notOne;
  return text;
}

byId("load-wording").onclick = () => byId("wording-file").click();
byId("wording-file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) wordingIn(file).then((text) => mayReplace() && replace(text, true), ({ message }) => (status.textContent = message));
};
byId("save-wording").onclick = () => {
  saveAs(new Blob([state.wording], { type: "text/plain" }), `${stem()}-wording.txt`);
  state.unsaved.delete("wording");
};
byId("as-text").onchange = ({ target }) => {
  byId("form-editor").hidden = target.checked;
  area.hidden = !target.checked;
  showLines(area.value, typed);
};
area.oninput = () => typed(area.value);

byId("editor").addEventListener("focusin", ({ target }) => target.matches("textarea") && (field = target));
function slotButton(name) {
  const button = html("button", {}, `{${name}}`);
  button.onclick = () => {
    if (!field?.offsetParent) (area.hidden ? byId("add-line").click() : area.focus());
    field.focus();
    field.setRangeText(button.textContent, field.selectionStart, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input"));
  };
  return button;
}

on("read", () => {
  byId("slots").replaceChildren(...["subject", ...state.file.columns.map(({ name }) => name)].map(slotButton));
  start.now();
});
on(["wording", "unread"], () => {
  draft.cancel();
  status.textContent = "";
});
on("unread", start.cancel);
on("closed", () => {
  start.cancel();
  replace("", false);
});
health.then(({ models, language }) => {
  const button = (model) => Object.assign(html("button", {}, model === "patterns" ? "Start again" : `Let ${model} draft it`), {
    onclick: () => mayReplace() && draft.now(model),
  });
  byId("drafts").replaceChildren(...(language === "en" ? models : ["patterns"]).map(button));
});
