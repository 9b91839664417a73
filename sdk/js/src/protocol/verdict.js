import { verdictKindOf } from "./codes.js";
import { decodeUtf8Leniently } from "./text.js";

/**
 * One player's report. `text` is the outcome read as UTF-8.
 * @typedef {{slot: number, player: string, outcome: Uint8Array, text: string}} Claim
 */

/**
 * What the players' reports come to.
 * @typedef {object} Verdict
 * @property {import("./codes.js").VerdictKind} kind
 * @property {Claim[]} claims Every report, by slot.
 * @property {string[]} silent The players who still had a seat and reported nothing.
 */

const MAX_SEATS = 255;

/**
 * Reads the optional fields of END.
 * @param {import("./wire-reader.js").WireReader} from
 * @returns {Verdict | null}
 */
export function readVerdict(from) {
  const code = from.remaining > 0 ? from.u8("verdict") : 0;
  if (code === 0) return null;
  const claim = () => {
    const [slot, player, outcome] = [from.u8("slot"), from.str("player"), from.bytes("outcome")];
    return { slot, player, outcome, text: decodeUtf8Leniently(outcome) };
  };
  return {
    kind: verdictKindOf(code),
    claims: from.list("claims", claim, MAX_SEATS),
    silent: from.list("silent", () => from.str("player"), MAX_SEATS),
  };
}
