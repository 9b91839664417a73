// What can be wrong with a replay, in the Java SDK's words.
import { TickgateError } from "../tickgate-error.js";

/** @type {(text: string) => TickgateError} */
export const badReplay = (text) => new TickgateError(null, text);

export const cutShort = () => badReplay("the replay is cut short");

/** @type {(how: string) => TickgateError} */
export const damaged = (how) => badReplay(`the replay is damaged: ${how}`);
