// Module hooks that do for the demo's files in Node what index.html's import map does in a browser.
const SDK = new URL("../../src/index.js", import.meta.url).href;

export async function resolve(specifier, context, next) {
  const found = await next(specifier === "tickgate-client" ? SDK : specifier, context);
  return found.url.includes("/demo/") ? { ...found, format: "module" } : found;
}
