const SPEED_CHANGE_PER_FRAME = 0.1;
const MAX_SPEED_CHANGE = 0.25;
// Further behind than both of these, running a little faster would take too long.
const FAST_FORWARD_FRAMES = 3;
const FAST_FORWARD_SECONDS = 0.25;

/**
 * Paces frames for the game. Its clock runs a little faster or slower than the tick rate to keep a
 * few frames in hand, so that jitter on the network is not jitter on the screen.
 */
export class Playout {
  #options;
  #tickRate;
  #lastMs;
  #alpha = 1;

  /** @param {import("./types.js").CoreOptions} options @param {number} tickRateMilliHz @param {number} nowMs */
  constructor(options, tickRateMilliHz, nowMs) {
    this.#options = options;
    this.#tickRate = tickRateMilliHz / 1000;
    this.#lastMs = nowMs;
  }

  get alpha() {
    return this.#alpha;
  }

  /**
   * Returns how many of the available frames to hand out now, up to `limit`.
   * @param {number} available @param {number} limit @param {boolean} moreToCome @param {number} nowMs
   */
  due(available, limit, moreToCome, nowMs) {
    const elapsedFrames = ((nowMs - this.#lastMs) / 1000) * this.#tickRate;
    this.#lastMs = nowMs;
    const position =
      this.#options.bufferFrames === 0
        ? available || this.#alpha + elapsedFrames
        : this.#buffered(available, moreToCome, elapsedFrames);
    const count = Math.floor(Math.min(position, available, limit, this.#options.maxFramesPerPoll));
    this.#alpha = Math.min(1, position - count);
    return count;
  }

  /**
   * Returns how far to move on from the last frame handed out, in frames.
   * @param {number} available @param {boolean} moreToCome @param {number} elapsedFrames
   */
  #buffered(available, moreToCome, elapsedFrames) {
    const onTarget = available - (this.#options.bufferFrames - 1);
    const behind = onTarget - (this.#alpha + elapsedFrames);
    if (behind > Math.max(FAST_FORWARD_FRAMES, FAST_FORWARD_SECONDS * this.#tickRate)) return onTarget;
    const slowest = moreToCome ? -MAX_SPEED_CHANGE : 0;
    const change = Math.max(slowest, Math.min(MAX_SPEED_CHANGE, behind * SPEED_CHANGE_PER_FRAME));
    return this.#alpha + elapsedFrames * (1 + change);
  }
}
