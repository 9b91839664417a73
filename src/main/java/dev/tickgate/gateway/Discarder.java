package dev.tickgate.gateway;

/** Throws away what a closing client still sends, and stops reading one that sends a flood. */
final class Discarder {
  private static final int MAX_BYTES_PER_ROUND = 512 << 10;
  // Many tiny reads cost more than their bytes.
  private static final int READ_COST_BYTES = 256;

  private final Socket socket;
  private int bytes;

  Discarder(Socket socket) {
    this.socket = socket;
  }

  void discard(int size) {
    bytes += size + READ_COST_BYTES;
    if (bytes > MAX_BYTES_PER_ROUND) {
      socket.setReading(false);
    }
  }

  void beginRound() {
    if (bytes > MAX_BYTES_PER_ROUND) {
      socket.setReading(true);
    }
    bytes = 0;
  }
}
