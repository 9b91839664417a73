const SAFETY_MS = 15;
const MIN_RAISE_MS = 100;
const TIMING_INTERVAL_MS = 500;
// Four seconds of TIMING.
const HISTORY = 8;

/** Chooses how many frames ahead inputs are sent: up quickly when they are late, down slowly. */
export class DelaySteering {
  #periodMs;
  #maxDelay;
  #needed = new Int32Array(HISTORY);
  #used = new Int32Array(HISTORY);
  #reports = 0;
  #delay;

  /** @param {import("../protocol/messages.js").Welcome} welcome @param {number} roundTripMs */
  constructor(welcome, roundTripMs) {
    this.#periodMs = 1e6 / welcome.tickRateMilliHz;
    this.#maxDelay = Math.max(1, welcome.maxInputLead);
    this.#delay = this.#framesFor(roundTripMs);
    this.#used.fill(this.#delay);
  }

  get delay() {
    return this.#delay;
  }

  /** @param {number} marginMs @param {number} roundTripMs */
  onTiming(marginMs, roundTripMs) {
    const index = ++this.#reports % HISTORY;
    this.#used[index] = this.#delay;
    const latest = this.#framesFor(this.#delayBehindReport(roundTripMs) * this.#periodMs - marginMs);
    this.#needed[index] = latest;
    // The second highest, so that one hiccup does not cost seconds of lag while a pattern is heeded.
    const target = Math.max(latest, this.#needed.slice().sort()[HISTORY - 2]);
    if (target > this.#delay) {
      this.#delay = Math.min(target, 2 * this.#delay + this.#framesFor(MIN_RAISE_MS));
    } else {
      this.#delay -= Math.ceil((this.#delay - target) / 2);
    }
  }

  /**
   * A report also covers inputs that left before the last changes; counting those twice would overshoot.
   * @param {number} roundTripMs
   */
  #delayBehindReport(roundTripMs) {
    const spanMs = Math.max(roundTripMs, this.#delay * this.#periodMs);
    const reportsBack = Math.min(HISTORY - 1, 1 + Math.round(spanMs / TIMING_INTERVAL_MS));
    let lowest = this.#delay;
    for (let back = 1; back <= reportsBack; back++) {
      lowest = Math.min(lowest, this.#used[(this.#reports - back + HISTORY) % HISTORY]);
    }
    return lowest;
  }

  /** @param {number} leadMs */
  #framesFor(leadMs) {
    return Math.max(1, Math.min(this.#maxDelay, Math.ceil((leadMs + SAFETY_MS) / this.#periodMs)));
  }
}
