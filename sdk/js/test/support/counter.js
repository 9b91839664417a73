import { StateHasher } from "../../src/index.js";

/** A game that folds every frame into its state, which it pads to a size. */
export class Counter {
  constructor(size = 8) {
    this.state = new Uint8Array(size).map((_, i) => i % 251);
    /** Not part of the state: every frame that this instance has run. */
    this.ran = [];
  }

  step({ seq, entries }) {
    this.ran.push(seq);
    this.state[seq % 8] = 31 * this.state[seq % 8] + seq + entries.length + 1;
  }

  /** Polls once, and runs what comes. */
  play(match) {
    match.poll().forEach((frame) => this.step(frame));
    return this;
  }

  save() {
    return this.state;
  }

  restore(bytes) {
    if (bytes.length !== this.state.length) throw new RangeError("not a counter");
    this.state = bytes;
  }

  stateHash() {
    return new StateHasher().addBytes(this.state).hash;
  }
}
