// Finds the console's parts as a person would, by their roles and names.

export const card = (page, name) => page.getByRole("region", { name, exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const input = (scope, name) => scope.getByLabel(name, { exact: true });
export const choose = (scope, name) => scope.getByRole("radio", { name, exact: true }).click();

export function bindingRow(page, name) {
  return page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });
}

/** Presses Call, and gives the result once it is there. */
export async function call(page) {
  await Promise.all([page.waitForResponse(/\/api\/tools\//), button(page, "Call").click()]);
  await button(page, "Cancel").waitFor({ state: "hidden" });
  return card(page, "Result");
}

/** Presses Call, and gives the very text that was sent. */
export async function sent(page) {
  const [request] = await Promise.all([page.waitForRequest(/\/api\/tools\//), call(page)]);
  return request.postData();
}

/** A puppet's config, from methods whose schemas and replies are objects or JSON text. */
export function puppetConfig(methods) {
  return `config = { methods = ${toml(methods)} }`;
}

function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => {
    const isSchema = key.endsWith("_schema") && typeof item === "object";
    return `${JSON.stringify(key)} = ${toml(isSchema ? JSON.stringify(item) : item)}`;
  });
  return `{ ${pairs.join(", ")} }`;
}
