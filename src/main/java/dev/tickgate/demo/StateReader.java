package dev.tickgate.demo;

import java.nio.ByteBuffer;

/** Reads a state's numbers, which come from another player, each within its range. */
final class StateReader {
  private static final int MAX_DISTANCE = 20_000;

  private final ByteBuffer in;

  StateReader(byte[] bytes) {
    this.in = ByteBuffer.wrap(bytes);
  }

  static IllegalArgumentException fault(String what) {
    return new IllegalArgumentException("the arena's state " + what);
  }

  int next(String field, int min, int max) {
    require(Integer.BYTES);
    int number = in.getInt();
    if (number < min || number > max) {
      throw fault("has " + number + " for " + field);
    }
    return number;
  }

  int coordinate(String field) {
    return next(field, -MAX_DISTANCE, MAX_DISTANCE);
  }

  long nextLong() {
    require(Long.BYTES);
    return in.getLong();
  }

  void requireEnd() {
    if (in.hasRemaining()) {
      throw fault("goes on after its end");
    }
  }

  private void require(int bytes) {
    if (in.remaining() < bytes) {
      throw fault("is cut short");
    }
  }
}
