// Sending a chosen, dropped or pasted file to the server, and having it deleted afterwards.
import { health, latest, request } from "./api.js";
import { number, on, state, tell } from "./state.js";

const megabytes = (bytes) => (bytes < 1e6 ? `${number(bytes)} bytes` : `${number(Math.round(bytes / 1e5) / 10)} MB`);

function close() {
  if (state.key) fetch(`files/${state.key}`, { method: "DELETE", keepalive: true }).catch(() => {});
  Object.assign(state, { key: "", file: null, run: null });
  state.unsaved.clear();
  tell("closed");
}

const upload = latest(async (signal, content, name) => {
  close();
  const { limits } = await health;
  if (content.size > limits.upload) {
    throw new Error(`${name || "The text"} has ${megabytes(content.size)}; this server's limit is ${megabytes(limits.upload)}.`);
  }
  byId("file-status").textContent = `Opening ${name || "the text"}…`;
  const response = await request(`files?${new URLSearchParams({ name })}`, { method: "POST", body: content, signal });
  state.key = (await response.json()).key;
  tell("uploaded", { isPasted: !name });
}, (message) => {
  byId("file-status").textContent = "";
  byId("file-error").textContent = message;
});

function open(content, name = content?.name) {
  const question = `Your changes to the ${[...state.unsaved].join(" and the ")} are not saved. Open another file all the same?`;
  if (content && (!state.unsaved.size || confirm(question))) upload.now(content, name);
}

byId("choose").onclick = () => byId("chosen").click();
byId("chosen").onchange = ({ target }) => {
  open(target.files[0]);
  target.value = ""; // so that the same file can be chosen again once it is corrected
};
byId("paste").onsubmit = (event) => {
  event.preventDefault();
  open(new Blob([byId("pasted").value]), "");
};
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") open(event.dataTransfer.files[0]);
  });
}
addEventListener("beforeunload", (event) => state.unsaved.size && event.preventDefault());
addEventListener("pagehide", close);
on("closed", () => ["file-status", "file-error", "file-name"].forEach((id) => byId(id).replaceChildren()));

health.then(({ limits }) => {
  byId("limit").textContent = `, up to ${megabytes(limits.upload)}`;
  // The server deletes a file that nobody uses, so an open page says that it is still there.
  setInterval(() => state.key && fetch(`files/${state.key}`).catch(() => {}), Math.min(limits.idle / 3, 300) * 1000);
}, (error) => (byId("file-error").textContent = error.message));
