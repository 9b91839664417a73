/** A TCP connection on the virtual clock: ordered, with delay, stalls and cuts. */
export class Pipe {
  /** Each end sets its `onBytes` and `onEof`. */
  client = { arrivalMs: 0 };
  server = { arrivalMs: 0 };
  #time;
  #delayMs;
  #isCut = false;

  constructor(time, delayMs) {
    this.#time = time;
    this.#delayMs = delayMs;
  }

  write(to, bytes) {
    this.#carry(to, () => to.onBytes(bytes));
  }

  hangUp(from) {
    from.isClosed = true;
    const to = from === this.client ? this.server : this.client;
    this.#carry(to, () => this.#end(to));
  }

  /** From now on nothing gets through in either direction, and neither side is told. */
  cut() {
    this.#isCut = true;
  }

  /** Both sides get a reset at once, and what was under way is lost. */
  reset() {
    this.cut();
    this.#time.after(0, () => [this.server, this.client].forEach((end) => this.#end(end)));
  }

  stall(to, spanMs) {
    to.arrivalMs = Math.max(to.arrivalMs, this.#time.nowMs + spanMs);
  }

  #carry(to, arrive) {
    to.arrivalMs = Math.max(to.arrivalMs, this.#time.nowMs + this.#delayMs());
    this.#time.at(to.arrivalMs, () => this.#isCut || to.isClosed || arrive());
  }

  #end(end) {
    if (end.isClosed) return;
    end.isClosed = true;
    end.onEof();
  }
}
