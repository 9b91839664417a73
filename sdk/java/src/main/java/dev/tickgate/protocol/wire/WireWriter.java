package dev.tickgate.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/** Writes the protocol's primitive types. */
public final class WireWriter {
  private byte[] buffer;
  private int size;

  public WireWriter() {
    this(32);
  }

  /** A writer that is filled to exactly this capacity never copies. */
  public WireWriter(int capacity) {
    buffer = new byte[capacity];
  }

  public static int uintSize(int value) {
    return (Integer.SIZE - Integer.numberOfLeadingZeros(value | 1) + 6) / 7;
  }

  public WireWriter u8(int value) {
    reserve(1);
    buffer[size++] = (byte) value;
    return this;
  }

  public WireWriter bool(boolean value) {
    return u8(value ? 1 : 0);
  }

  public WireWriter uint(int value) {
    if (value < 0) {
      throw new IllegalArgumentException("a uint cannot hold " + value);
    }
    int rest = value;
    for (; rest > 0x7f; rest >>>= 7) {
      u8((rest & 0x7f) | 0x80);
    }
    return u8(rest);
  }

  public WireWriter sint(int value) {
    if (value < -(1 << 30) || value >= 1 << 30) {
      throw new IllegalArgumentException("a sint cannot hold " + value);
    }
    return uint((value << 1) ^ (value >> 31));
  }

  /** Big-endian. No message has this type, but a datagram's header does. */
  public WireWriter int32(int value) {
    return u8(value >> 24).u8(value >> 16).u8(value >> 8).u8(value);
  }

  /** As {@link #int32}, and for replays and what nodes store and send each other. */
  public WireWriter int64(long value) {
    return int32((int) (value >> Integer.SIZE)).int32((int) value);
  }

  public WireWriter bytes(byte[] value) {
    return uint(value.length).raw(value);
  }

  public WireWriter str(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  public <T> WireWriter list(Collection<T> items, Consumer<T> writeItem) {
    uint(items.size());
    items.forEach(writeItem);
    return this;
  }

  public WireWriter raw(byte[] value) {
    return raw(value, 0, value.length);
  }

  public WireWriter raw(byte[] value, int from, int count) {
    reserve(count);
    System.arraycopy(value, from, buffer, size, count);
    size += count;
    return this;
  }

  public int size() {
    return size;
  }

  /** Returns a copy of what was written, and begins anew in the same memory. */
  public byte[] takeBytes() {
    byte[] taken = Arrays.copyOf(buffer, size);
    size = 0;
    return taken;
  }

  /** Moves what was written to the end of another writer. */
  void moveTo(WireWriter out) {
    out.raw(buffer, 0, size);
    size = 0;
  }

  public byte[] toBytes() {
    // A full buffer is never written to again, as the next write replaces it.
    return size == buffer.length ? buffer : Arrays.copyOf(buffer, size);
  }

  /** Returns what was written, behind its length. */
  byte[] toMessage() {
    byte[] message = new WireWriter(uintSize(size) + size).uint(size).buffer;
    System.arraycopy(buffer, 0, message, uintSize(size), size);
    return message;
  }

  private void reserve(int count) {
    if (size + count > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size + count, 2 * buffer.length));
    }
  }
}
