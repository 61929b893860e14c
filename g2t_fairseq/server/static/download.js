// Taking the sheet away.
import { latest, request, saveAs, stem } from "./api.js";
import { saved } from "./card.js";
import { on, state } from "./state.js";

const status = byId("run-status");

const download = latest(async (signal) => {
  const kind = byId("kind").value, name = `${stem()}-described.${kind}`;
  byId("run-error").textContent = "";
  status.textContent = "Making the sheet…";
  await saved();
  state.unsaved.delete("texts"); // now, so that an edit made meanwhile counts as unsaved
  saveAs(await (await request(`files/${state.key}/sheet?kind=${kind}`, { signal })).blob(), name);
  status.textContent = `${name} has been downloaded.`;
}, (message) => {
  state.unsaved.add("texts");
  status.textContent = "";
  byId("run-error").textContent = message;
});

byId("download").onclick = () => download.now();
on(["closed", "unread"], download.cancel);
