// Reads the graph with /read, and then asks /describe and /check about each record.
// Whatever comes from the user or the server enters the page as text, never as markup.
addEventListener("DOMContentLoaded", () => {
  const byId = (id) => document.getElementById(id);
  const health = fetch("health").then((response) => response.json());
  let fileName = "";
  let latest = 0; // answers to an earlier submission are dropped
  let redraws = [];

  function add(parent, tag, text = "", className = "") {
    const child = Object.assign(document.createElement(tag), { textContent: text, className });
    return parent.appendChild(child);
  }

  async function post(route, body) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(body) });
    const answer = await response.json().catch(() => ({}));
    if (!response.ok) throw new Error(answer.detail || `${response.status} ${response.statusText}`);
    return answer;
  }

  function explain(finding) {
    const about = finding.text ? `“${finding.text}”` : (finding.triple || []).join(" | ");
    return `${finding.kind}: ${about}`;
  }

  async function show(record) {
    const article = add(byId("results"), "article");
    if (record.id !== null) add(article, "h2", record.id);
    const drawing = add(article, "div");
    const side = add(article, "div");
    let marked = [];
    const draw = () => drawGraph(drawing, record.facts, marked);
    redraws.push(draw);
    draw();
    try {
      const described = await post("describe", {
        triples: record.triples, value_details: record.value_details, n: +byId("n").value,
      });
      // The check reads English only.
      const { findings } = (await health).language === "en" ? await post("check", described) : {};
      const list = add(side, "ol");
      described.descriptions.forEach((text, rank) => {
        const item = add(list, "li");
        add(item, "span", text, "text");
        if (!findings) return;
        const notes = add(item, "ul", "", "findings");
        for (const finding of findings[rank]) add(notes, "li", explain(finding));
        if (!findings[rank].length) add(notes, "li", "no findings", "none");
        if (described.plain[rank]) add(notes, "li", "has plain sentences in place of the model's", "none");
      });
      marked = (findings || []).flat().flatMap((finding) => (finding.triple ? [finding.triple] : []));
      if (marked.length && article.isConnected) draw();
    } catch (error) {
      add(side, "p", error.message, "failure");
    }
  }

  function clear() {
    for (const id of ["status", "error", "warnings", "results"]) byId(id).replaceChildren();
    redraws = [];
    return ++latest;
  }

  async function submit() {
    const turn = clear();
    byId("status").textContent = "Describing…";
    try {
      const entity = byId("entity").value.trim();
      const { records, count, warnings } = await post("read", {
        text: byId("text").value,
        name: fileName,
        input_format: byId("format").value || null,
        entity: entity ? [entity] : [],
        max_facts: +byId("max-facts").value || null,
      });
      if (turn !== latest) return;
      for (const warning of warnings) add(byId("warnings"), "li", warning);
      await Promise.all(records.map(show));
      if (turn !== latest) return;
      const graphs = `${count.toLocaleString("en")} graph${count > 1 ? "s" : ""}`;
      const part = `The first ${records.length} of ${graphs}; name an entity to see another.`;
      byId("status").textContent = count > records.length ? part : graphs;
    } catch (error) {
      if (turn === latest) fail(error.message);
    }
  }

  function fail(message) {
    clear();
    // The readers' messages name the command's flags, which are fields here.
    byId("error").textContent = message.replace(/add --input-format (\w+)/, "choose the format $1");
  }

  async function load(file) {
    if (!file) return;
    const limit = (await health).limits.body;
    if (file.size > limit) return fail(`${file.name} is over this server's limit of ${limit.toLocaleString("en")} bytes.`);
    try {
      byId("text").value = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    } catch {
      return fail(`${file.name} is not UTF-8 text; save it as such.`);
    }
    fileName = file.name;
    submit();
  }

  byId("form").onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  byId("text").oninput = () => (fileName = "");
  byId("file").onchange = (event) => load(event.target.files[0]);
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") load(event.dataTransfer.files[0]);
    });
  }
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) redraws.forEach((draw) => draw());
    width = innerWidth;
  });
});
