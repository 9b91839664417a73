import { Entry, Frame } from "./protocol/frame.js";
import { SeededRandom } from "./seeded-random.js";

/**
 * A game's rules, as DeterminismCheck runs them.
 * @typedef {object} Simulation
 * @property {(frame: Frame) => void} step Moves the game on by one frame.
 * @property {() => string} stateHash Returns a hash of everything that later frames depend on.
 */

/**
 * Where two instances first differed: after frame `seq`, or -1 if they did before the first.
 * @typedef {{seq: number, firstHash: string, secondHash: string}} Divergence
 */

/**
 * Finds out, without a server, whether a game computes the same from the same frames. It catches the
 * clock, unseeded randomness and state in modules. It cannot catch what differs only between engines.
 */
export class DeterminismCheck {
  /**
   * Runs the frames through two new instances, one after the other. Null if they always agree.
   * @param {() => Simulation} newGame
   * @param {readonly Frame[]} frames
   * @returns {Divergence | null}
   */
  static run(newGame, frames) {
    const first = hashesOf(newGame(), frames);
    const second = hashesOf(newGame(), frames);
    const index = first.findIndex((hash, i) => hash !== second[i]);
    if (index < 0) return null;
    return { seq: index === 0 ? -1 : frames[index - 1].seq, firstHash: first[index], secondHash: second[index] };
  }

  /**
   * Makes up a match: frame 0 seats the players, and every frame asks for each one's command.
   * @param {number} players
   * @param {number} count
   * @param {string | number} seed
   * @param {(slot: number, random: SeededRandom) => Uint8Array | null} nextCommand
   */
  static randomFrames(players, count, seed, nextCommand) {
    const random = new SeededRandom(seed);
    return Array.from({ length: count }, (_, seq) => {
      const entries = [];
      for (let slot = 0; slot < players; slot++) {
        if (seq === 0) {
          entries.push(Entry.joined({ slot, player: `player${slot}`, connected: true, data: new Uint8Array(0) }));
        }
        const command = nextCommand(slot, random);
        if (command) entries.push(Entry.input(slot, command));
      }
      return new Frame(seq, entries);
    });
  }
}

/** @param {Simulation} game @param {readonly Frame[]} frames */
function hashesOf(game, frames) {
  const hashes = [game.stateHash()];
  if (typeof hashes[0] !== "string") {
    throw new TypeError("stateHash() must return a string, such as StateHasher's hash");
  }
  for (const frame of frames) {
    game.step(frame);
    hashes.push(game.stateHash());
  }
  return hashes;
}
