// Shows the OpenAPI description, with nothing from the web.
const { paths } = await (await fetch("openapi.json")).json();

const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));
const typeOf = (schema) =>
  schema.enum?.join(", ") ?? schema.anyOf?.map(typeOf).filter((type) => type !== "null").join(" or ") ?? schema.type ?? "";

function option([name, schema]) {
  const example = schema.examples ? [" For example ", html("code", {}, JSON.stringify(schema.examples[0]))] : [];
  const usual = schema.default == null ? "" : JSON.stringify(schema.default);
  return row(name, [typeOf(schema), usual, [...prose(schema.description), ...example]].map((cell) => html("td", {}, ...[cell].flat())));
}

function route(path, method, { description, requestBody, parameters = [] }) {
  const options = [
    ...parameters.filter((given) => given.in === "query").map(({ name, schema }) => [`?${name}`, schema]),
    ...Object.entries(requestBody?.content["application/json"].schema.properties ?? {}),
  ];
  const table = html("table", {}, headings("Key", "Type", "Default", "Meaning"), ...options.map(option));
  return html("section", {},
    html("h2", {}, `${method.toUpperCase()} ${path}`), html("p", {}, ...prose(description)), options.length ? wide(path, table) : "");
}

const routes = Object.entries(paths).flatMap(([path, methods]) => Object.entries(methods).map((pair) => route(path, ...pair)));
const refusals = Object.entries(paths["/describe"].post.responses).filter(([status]) => status >= 400);
byId("routes").append(...routes, html("h2", {}, "Refusals"),
  html("table", {}, ...refusals.map(([status, { description }]) => row(status, [html("td", {}, ...prose(description))]))));
