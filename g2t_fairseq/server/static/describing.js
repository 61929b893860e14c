// Describing every row, with progress. Stop hangs up, which ends the server's work.
import { health, latest, plainly, send } from "./api.js";
import { fillList, noun, number, on, option, state, tell } from "./state.js";
import { goTo } from "./steps.js";

const FEW = 20; // graphs, which are described without being asked
const [writer, start, stop, bar, status] = ["writer", "start", "stop", "progress", "run-status"].map(byId);
let choices = [], done = 0, isPasted = false, isNew = false;

// Such a model is sent the facts, and may cost money, so it writes only when it is chosen.
const isRemote = (model) => model.startsWith("chat:");

async function* linesIn(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let part, rest = ""; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function timeLeft(seconds, share) {
  if (seconds < 3 || !share) return "";
  const left = (seconds * (1 - share)) / share;
  return left < 90 ? "" : `, about ${left < 7200 ? `${Math.round(left / 60)} minutes` : `${Math.round(left / 3600)} hours`} to go`;
}

function running(isRunning, message = "") {
  const hadFocus = [start, stop].includes(document.activeElement);
  start.disabled = byId("download").disabled = isRunning;
  stop.disabled = bar.hidden = !isRunning;
  if (hadFocus) (isRunning ? stop : start).focus();
  status.textContent = message;
  status.ariaBusy = isRunning; // a screen reader says only the outcome
}

const soFar = () => `${number(done)} of ${counted(state.file.counts.all, noun())}`;
const markStale = () => (byId("stale").hidden = !state.run || [null, state.wording].includes(state.run.wording));

const run = latest(async (signal) => {
  const { model, isWorded } = choices[writer.value], total = state.file.counts.all, began = Date.now();
  const asked = { model, wording: isWorded ? state.wording : null };
  done = 0;
  bar.removeAttribute("value");
  for (const id of ["run-error", "run-warnings"]) byId(id).replaceChildren();
  running(true, "Starting…");
  tell("described", { isStarting: true });
  const response = await send("describe", { ...asked, n: +byId("n").value }, signal);
  state.run = asked; // a refusal leaves the earlier texts as they were
  markStale();
  for await (const line of linesIn(response)) {
    if (line.detail) throw new Error(plainly(line.detail));
    const isFirst = !done && line.done;
    done = line.done;
    if (line.warnings) {
      fillList(byId("run-warnings"), line.warnings.map(plainly));
      running(false, `${counted(total, noun())} done.`);
      return tell("described", { isOver: true });
    }
    if (done) bar.value = done / total;
    status.textContent = !done && model !== "patterns" ? "A model can take a minute for its first rows…" : soFar() + timeLeft((Date.now() - began) / 1000, done / total);
    if (isFirst) tell("described", {});
  }
  throw new Error("The server stopped answering.");
}, (message) => {
  running(false, done ? `It ended after ${soFar()}.` : "");
  byId("run-error").textContent = message;
  tell("described", { isOver: true });
});

byId("run").onsubmit = (event) => {
  event.preventDefault();
  run.now();
};
stop.onclick = () => {
  run.cancel();
  running(false, `Stopped after ${soFar()}. Their texts are kept.`);
  tell("described", { isOver: true });
};

// The pattern writer takes seconds, so coming here from the wording is reason enough to start it.
on("step", (step) => {
  markStale();
  const isOutdated = !state.run || (state.run.model === "patterns" && !byId("stale").hidden);
  if (step === "texts" && isOutdated && choices[writer.value].model === "patterns") run.now();
});
on("wording", () => {
  // A model that was not given the wording would say what the user has just left out.
  if (state.isOwnWording && !choices[writer.value].isWorded) writer.value = 0;
});
on("uploaded", (upload) => {
  ({ isPasted } = upload);
  isNew = true;
});
on("drafted", () => {
  if (!isNew) return;
  isNew = false;
  const isFew = !state.file.is_table && state.file.counts.all <= FEW;
  writer.value = isFew && !isRemote(choices.at(-1).model) ? choices.length - 1 : 0;
  byId("n").value = isFew && writer.value > 0 ? 3 : 1;
  if (!isFew || !isPasted || state.file.warnings.length) return;
  goTo("texts");
  if (!start.disabled) run.now();
});
on(["closed", "unread"], () => {
  run.cancel();
  running(false);
  for (const id of ["run-error", "run-warnings"]) byId(id).replaceChildren();
});
health.then(({ models, language }) => {
  choices = models.flatMap((model) => model === "patterns" ? [{ model, isWorded: true, text: "your wording, exactly (fast)" }] : [
    ...(language === "en" ? [{ model, isWorded: true, text: `${model}, following your wording` }] : []),
    { model, isWorded: false, text: `${model}, without your wording` },
  ]);
  byId("remote").hidden = !models.some(isRemote);
  writer.replaceChildren(...choices.map(({ text }, index) => option(index, text)));
});
