package dev.tickgate.protocol.wire;

import java.util.zip.CRC32;

/** A hash of all of a match's frames so far, which each frame carries forward from 0. */
public final class HistoryHash {
  private HistoryHash() {}

  /** The bytes from {@code offset} on are one FRAME message without its length. */
  public static int next(int before, byte[] frame, int offset) {
    CRC32 crc = new CRC32();
    for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      crc.update(before >>> shift);
    }
    crc.update(frame, offset, frame.length - offset);
    return (int) crc.getValue();
  }
}
