package dev.tickgate.protocol.wire;

import static dev.tickgate.protocol.wire.WireException.badMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Reads the protocol's primitive types. Each call takes the field's name, for the {@link
 * WireException} that it throws. No claimed length is allocated before its bytes are known to
 * exist.
 */
public final class WireReader {
  public static final int MAX_UINT_BYTES = 5;

  private byte[] bytes;
  private int end;
  private int position;

  public WireReader(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public WireReader(byte[] bytes, int from, int end) {
    this.bytes = bytes;
    this.position = from;
    this.end = end;
  }

  /** Begins anew on other bytes. */
  void reset(byte[] others, int from, int othersEnd) {
    bytes = others;
    position = from;
    end = othersEnd;
  }

  byte[] array() {
    return bytes;
  }

  int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  public int u8(String field) {
    if (position == end) {
      throw badMessage("the message ends before its field '" + field + "'");
    }
    return bytes[position++] & 0xff;
  }

  public boolean bool(String field) {
    int value = u8(field);
    if (value > 1) {
      throw badMessage("'" + field + "' is " + value + "; it must be 0 or 1");
    }
    return value == 1;
  }

  public int uint(String field) {
    long value = 0;
    for (int i = 0; i < MAX_UINT_BYTES; i++) {
      int next = u8(field);
      value |= (long) (next & 0x7f) << (7 * i);
      if (next < 0x80 && value <= Integer.MAX_VALUE) {
        return (int) value;
      }
    }
    throw badMessage("'" + field + "' is not a uint of at most 5 bytes and at most 2^31 - 1");
  }

  public int sint(String field) {
    int zigzag = uint(field);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  public long int64(String field) {
    long value = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      value = (value << 8) | u8(field);
    }
    return value;
  }

  public byte[] bytes(String field) {
    return bytes(field, 0, Integer.MAX_VALUE);
  }

  public byte[] bytes(String field, int minSize, int maxSize) {
    int size = claimedSize(field);
    if (size < minSize || size > maxSize) {
      throw badMessage(
          "'" + field + "' has " + size + " bytes; it must have " + minSize + " to " + maxSize);
    }
    position += size;
    return Arrays.copyOfRange(bytes, position - size, position);
  }

  /** Returns the size of the field. */
  public int skipBytes(String field) {
    int size = claimedSize(field);
    position += size;
    return size;
  }

  public String str(String field) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(field))).toString();
    } catch (CharacterCodingException e) {
      throw badMessage("'" + field + "' is not valid UTF-8");
    }
  }

  String name(String field) {
    String name = str(field);
    Optional<String> fault = Wire.nameFault(name);
    if (fault.isPresent()) {
      throw badMessage("'" + field + "' " + fault.get());
    }
    return name;
  }

  public <T> List<T> list(String field, Supplier<T> readItem) {
    return list(field, Integer.MAX_VALUE, readItem);
  }

  <T> List<T> list(String field, int maxCount, Supplier<T> readItem) {
    return items(count(field, maxCount), readItem);
  }

  int count(String field, int maxCount) {
    int count = claimedSize(field);
    if (count > maxCount) {
      throw badMessage("'" + field + "' has " + count + " items; the limit is " + maxCount);
    }
    return count;
  }

  static <T> List<T> items(int count, Supplier<T> readItem) {
    List<T> items = new ArrayList<>(Math.min(count, 64));
    for (int i = 0; i < count; i++) {
      items.add(readItem.get());
    }
    return items;
  }

  /** Returns what is left, and leaves it to be read. */
  public byte[] peekRest() {
    return Arrays.copyOfRange(bytes, position, end);
  }

  public byte[] rest() {
    int from = position;
    position = end;
    return Arrays.copyOfRange(bytes, from, end);
  }

  private int claimedSize(String field) {
    int size = uint(field);
    if (size > remaining()) {
      throw badMessage("'" + field + "' runs past the end of its message");
    }
    return size;
  }
}
