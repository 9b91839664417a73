package dev.tickgate.protocol.udp;

import java.util.Arrays;

/** The part of a stream that the peer has not acknowledged, addressed by stream offset. */
final class UnackedBytes {
  private static final int USUAL_CAPACITY = 512;

  private byte[] buffer = new byte[USUAL_CAPACITY];
  private int bufferOffset;
  private int start;
  private int end;

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  int size() {
    return end - start;
  }

  int capacity() {
    return buffer.length;
  }

  void append(byte[] bytes) {
    if (end - bufferOffset + bytes.length > buffer.length) {
      compact(size() + bytes.length);
    }
    System.arraycopy(bytes, 0, buffer, end - bufferOffset, bytes.length);
    end += bytes.length;
  }

  void dropBefore(int offset) {
    start = offset;
    if (buffer.length > 8 * (size() + USUAL_CAPACITY)) {
      compact(size());
    }
  }

  byte[] copy(int from, int to) {
    return Arrays.copyOfRange(buffer, from - bufferOffset, to - bufferOffset);
  }

  private void compact(int needed) {
    int capacity = Math.max(USUAL_CAPACITY, 2 * needed);
    byte[] next = capacity == buffer.length ? buffer : new byte[capacity];
    System.arraycopy(buffer, start - bufferOffset, next, 0, size());
    buffer = next;
    bufferOffset = start;
  }
}
