import { readFileSync } from "node:fs";

/** Reads one of the files that every SDK's tests share. */
export function testdata(name) {
  return JSON.parse(readFileSync(new URL(`../../../../testdata/${name}`, import.meta.url), "utf8"));
}
