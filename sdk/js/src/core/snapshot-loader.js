import { WireWriter } from "../protocol/wire-writer.js";

/** @import { Hello, SnapshotInfo, SnapshotPart, Welcome } from "../protocol/messages.js" */

/** Takes the snapshot that a join may begin from, and holds it until the game has judged it. */
export class SnapshotLoader {
  /** @type {"WANTED" | "LOADING" | "LOADED" | "WITH_GAME" | "DONE"} */
  #stage;
  /** @type {SnapshotInfo} */
  #info = { seq: 0, size: 0, hash: new Uint8Array(0) };
  #state = new WireWriter();

  /** @param {Hello} hello */
  constructor(hello) {
    this.#stage = hello.takesSnapshot ? "WANTED" : "DONE";
  }

  /** Whether the next HELLO should ask for one. */
  get wantsOne() {
    return this.#stage === "WANTED" || this.#stage === "LOADING";
  }

  /** Whether frames and inputs must wait. */
  get isPending() {
    return this.#stage !== "DONE";
  }

  get firstFrame() {
    return this.#info.seq + 1;
  }

  /** @param {Welcome} welcome */
  onWelcome({ snapshot }) {
    if (!this.wantsOne) return;
    this.#info = snapshot ?? this.#info;
    this.#stage = snapshot ? "LOADING" : "DONE";
    this.#state = new WireWriter();
  }

  /**
   * Returns true if this was the last part. One that does not fit is left to the check of the hash.
   * @param {SnapshotPart} part
   */
  onPart(part) {
    if (this.#stage !== "LOADING" || this.#state.raw(part.data).size < this.#info.size) return false;
    this.#stage = "LOADED";
    return true;
  }

  /** @returns {import("./types.js").CoreEvent | undefined} */
  takeEvent() {
    if (this.#stage !== "LOADED") return undefined;
    this.#stage = "WITH_GAME";
    const state = this.#state.toBytes();
    this.#state = new WireWriter();
    return { type: "snapshotArrived", hash: this.#info.hash, state };
  }

  onJudged() {
    this.#stage = "DONE";
  }
}
