import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { JVM_OPTIONS, startProcess } from "./processes.js";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
const JAR = `${ROOT}target/tickgate.jar`;

/** Runs one of the jar's commands. It ends with this process at the latest. */
export function runJar(...args) {
  if (!existsSync(JAR)) throw new Error(`${JAR} is missing; run mvn package`);
  return startProcess("java", [...JVM_OPTIONS, "-jar", JAR, ...args], { env: { TICKGATE_RUNTIME_WARM_UP: "0s" } });
}
