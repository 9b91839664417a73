// All that the rules know, and its bytes. Every number is a 32-bit integer.

export const MAX_PLAYERS = 8;
export const GEMS = 4;
export const NOBODY = -1;

/** A puck's numbers in the order of their bytes, with the values of a new one. */
const NEW_PUCK = {
  connected: 1,
  x: 0,
  y: 0,
  vx: 0,
  vy: 0,
  heading: 0,
  thrusting: 0,
  /** Frames until it can dash again. */
  cooldown: 0,
  /** Frames until it is back in the ring. */
  out: 0,
  /** Who scores if it falls within `blame` frames. */
  pushedBy: NOBODY,
  blame: 0,
  score: 0,
};
const PUCK_FIELDS = /** @type {(keyof typeof NEW_PUCK)[]} */ (Object.keys(NEW_PUCK));

/** @typedef {{x: number, y: number}} Point */
/** @typedef {typeof NEW_PUCK & {name: string}} Puck */

/**
 * @typedef {object} State
 * @property {number} frames How many have run.
 * @property {number} winner A slot, or NOBODY while the game goes on.
 * @property {string} random The generator's state.
 * @property {Point[]} gems
 * @property {(Puck | null)[]} pucks By slot.
 */

/** @type {(name: string) => Puck} */
export const newPuck = (name) => ({ ...NEW_PUCK, name });

/** @param {State} state */
export function encodeState({ frames, winner, random, gems, pucks }) {
  const numbers = [frames, winner, parseInt(random.slice(0, 8), 16), parseInt(random.slice(8), 16)];
  for (const gem of gems) numbers.push(gem.x, gem.y);
  for (const puck of pucks) {
    numbers.push(puck ? puck.name.length : NOBODY);
    if (!puck) continue;
    for (let i = 0; i < puck.name.length; i++) numbers.push(puck.name.charCodeAt(i));
    for (const field of PUCK_FIELDS) numbers.push(puck[field]);
  }
  const view = new DataView(new ArrayBuffer(4 * numbers.length));
  numbers.forEach((number, i) => view.setInt32(4 * i, number));
  return new Uint8Array(view.buffer);
}

/**
 * @param {Uint8Array} bytes
 * @returns {State}
 */
export function decodeState(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let offset = 0;
  const next = () => {
    if ((offset += 4) > bytes.length) throw new RangeError("the arena's state is cut short");
    return view.getInt32(offset - 4);
  };
  const nextHex = () => (next() >>> 0).toString(16).padStart(8, "0");
  const nextPuck = () => {
    const nameLength = next();
    if (nameLength === NOBODY) return null;
    const puck = newPuck("");
    while (puck.name.length < nameLength) puck.name += String.fromCharCode(next());
    for (const field of PUCK_FIELDS) puck[field] = next();
    return puck;
  };
  return {
    frames: next(),
    winner: next(),
    random: nextHex() + nextHex(),
    gems: Array.from({ length: GEMS }, () => ({ x: next(), y: next() })),
    pucks: Array.from({ length: MAX_PLAYERS }, nextPuck),
  };
}
