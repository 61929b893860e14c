// Talking to the server.
import { state } from "./state.js";

// The server's messages name the command's flags, which are fields here.
const FIELDS = [
  [/; --subject-column chooses another/, ""],
  [/--subject-column names another key/, "give another under “Key that names a thing”"],
  [/(?:add )?--input-format (\w+)/g, "choose the format “$1”"],
  [/not utf-8 text; name its encoding.*/, "not UTF-8 text. Choose its “Encoding” below; for Excel's CSV that is often “Western European”."],
  [/not \S+ text; name its encoding.*/, "not text in this encoding. Choose another “Encoding” below."],
  [/--entity and --max-facts choose/, "“Only this entity” and “Most facts of each” choose"],
  [/--max-facts/, "“Most facts of each”"],
  [/no graph has the predicate/, "the file has no column"],
];
export const plainly = (message) => FIELDS.reduce((text, [flag, field]) => text.replace(flag, field), message);

export async function request(address, options = {}) {
  const response = await fetch(address, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error("The server does not answer. It may have been stopped.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(plainly(detail ?? `${response.status} ${response.statusText}`));
}

// These two are about the open file.
export const send = (route, body, signal, method = "POST") =>
  request(`files/${state.key}/${route}`, { method, signal, body: JSON.stringify(body) });
export const ask = async (...given) => (await send(...given)).json();

export const health = request("health").then((response) => response.json());

// Work of which only the latest counts. Starting it again aborts the earlier request, and so ends
// the server's work on it. `work` gets the signal, and `fail` the message of what went wrong.
export function latest(work, fail) {
  let controller, timer;
  const cancel = () => {
    clearTimeout(timer);
    controller?.abort();
  };
  async function now(...given) {
    cancel();
    const { signal } = (controller = new AbortController());
    try {
      await work(signal, ...given);
    } catch (error) {
      if (!signal.aborted) fail(error.message);
    }
  }
  const soon = (delay = 150) => {
    cancel();
    timer = setTimeout(now, delay);
  };
  return { now, soon, cancel };
}

export function saveAs(blob, name) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const stem = () => state.file.name.replace(/(\.\w+)?(\.gz|\.bz2)?$/, "");
