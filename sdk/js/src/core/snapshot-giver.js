import { UPLOAD_PART_BYTES } from "../protocol/wire.js";

/** @import { ClientMessage, SnapshotWanted } from "../protocol/messages.js" */

/** Answers the server's requests for the game's state. */
export class SnapshotGiver {
  #toServer;
  /** @type {SnapshotWanted | null} */
  #wanted = null;
  #gameAsked = false;
  /** @type {Uint8Array | null} */
  #upload = null;

  /** @param {(message: ClientMessage) => void} toServer */
  constructor(toServer) {
    this.#toServer = toServer;
  }

  /** @param {SnapshotWanted} request @param {number} nextFrame */
  onWanted(request, nextFrame) {
    if (request.offset === 0) {
      this.reset();
      this.#wanted = request.seq >= nextFrame ? request : null;
    } else if (request.seq === this.#wanted?.seq) {
      this.#sendPart(request.seq, request.offset);
    }
  }

  /**
   * Returns how many frames from `nextFrame` on the game may run before it has to be asked.
   * @param {number} nextFrame
   */
  framesAllowed(nextFrame) {
    return !this.#wanted || this.#gameAsked ? Infinity : this.#wanted.seq + 1 - nextFrame;
  }

  /**
   * Call only between two polls, when the game has run all that it was given.
   * @param {number} nextFrame
   * @returns {import("./types.js").CoreEvent | undefined}
   */
  takeEvent(nextFrame) {
    if (!this.#wanted || this.framesAllowed(nextFrame) > 0) return undefined;
    this.#gameAsked = true;
    return { type: "snapshotDue", seq: this.#wanted.seq, withState: this.#wanted.maxSize > 0 };
  }

  /** @param {number} seq @param {Uint8Array} hash @param {Uint8Array | null} state */
  give(seq, hash, state) {
    if (this.#wanted?.seq !== seq) return;
    this.#toServer({ type: "SNAPSHOT_HASH", seq, hash });
    this.#upload = state;
    this.#sendPart(seq, 0);
  }

  /** A request lapses with the connection that it came on. */
  reset() {
    this.#wanted = this.#upload = null;
    this.#gameAsked = false;
  }

  /** @param {number} seq @param {number} offset */
  #sendPart(seq, offset) {
    const upload = this.#upload;
    if (!upload || offset > upload.length) return;
    const data = upload.subarray(offset, offset + UPLOAD_PART_BYTES);
    this.#toServer({ type: "SNAPSHOT_PART", seq, size: upload.length, offset, data });
    if (offset + data.length === upload.length) this.#upload = null;
  }
}
