// What the parts of the page share, and the events by which they tell each other of a change.
export const state = {
  key: "", // of the open file on the server
  file: null, // how it was read, or null if it was not
  wording: "",
  isOwnWording: false, // the user has changed or loaded it, so no draft may replace it unasked
  run: null, // the `model` and `wording` of the texts on show
  unsaved: new Set(), // "wording" and "texts", while leaving would lose work on them
};

// closed    there is no file now
// uploaded  there is one, which has not been read
// unread    it is being read, or was refused
// read      `file` says how
// drafted   there is a first wording for it
// wording   the wording has changed
// column    the wording of this column is being edited
// mistake   this line of the wording is wrong, or 0 for none
// described there are new texts
// step      this step is on show
const events = new EventTarget();
export const on = (names, listener) => [names].flat().forEach((name) => events.addEventListener(name, (event) => listener(event.detail)));
export const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export const number = (count) => count.toLocaleString("en");
export const noun = () => (state.file.is_table ? "row" : "graph");
export const fillList = (list, texts) => list.replaceChildren(...texts.map((text) => html("li", {}, text)));
export const option = (value, text = value) => html("option", { value }, text);
