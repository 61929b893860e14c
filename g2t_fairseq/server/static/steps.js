// Showing one step at a time.
import { on, tell } from "./state.js";

const buttons = [...document.querySelectorAll("nav button")];

export function goTo(step, movesFocus = true) {
  for (const button of buttons) {
    const isShown = button.dataset.step === step;
    byId(button.dataset.step).hidden = !isShown;
    if (isShown) button.setAttribute("aria-current", "step");
    else button.removeAttribute("aria-current");
  }
  if (movesFocus) {
    byId(step).querySelector("h2").focus();
    scrollTo(0, 0);
  }
  tell("step", step);
}

function allow(isAllowed) {
  for (const button of [...buttons.slice(1), ...document.querySelectorAll("[data-next]")]) button.disabled = !isAllowed;
  if (!isAllowed) goTo("file", false);
}

for (const button of buttons) button.onclick = () => goTo(button.dataset.step);
for (const button of document.querySelectorAll("[data-next]")) button.onclick = () => goTo(button.dataset.next);
on(["closed", "unread"], () => allow(false));
on("drafted", () => allow(true));
