package dev.tickgate.protocol.wire;

import dev.tickgate.protocol.Entry;

/** Builds one FRAME after another, in memory that it uses again. */
public final class FrameWriter {
  private static final int MAX_KEPT_BYTES = 1024;

  private WireWriter entries = new WireWriter();
  private int count;

  public void add(Entry entry) {
    entries.u8(entry.kind()).u8(entry.slot()).bytes(entry.body());
    count++;
  }

  /** Adds an entry for each payload. */
  public void add(int slot, InputView input, boolean late) {
    WireReader payloads = input.payloads();
    for (int i = 0; i < input.payloadCount(); i++) {
      int size = payloads.skipBytes("payload");
      if (late) {
        entries
            .u8(Entry.LATE_INPUT)
            .u8(slot)
            .uint(WireWriter.uintSize(input.seq()) + size)
            .uint(input.seq());
      } else {
        entries.u8(Entry.INPUT).u8(slot).uint(size);
      }
      entries.raw(payloads.array(), payloads.position() - size, size);
      count++;
    }
  }

  /** Returns the whole message, its length included, and begins the next. */
  public byte[] finish(int seq) {
    int size = 1 + WireWriter.uintSize(seq) + WireWriter.uintSize(count) + entries.size();
    WireWriter out = new WireWriter(WireWriter.uintSize(size) + size);
    entries.moveTo(out.uint(size).u8(Wire.FRAME).uint(seq).uint(count));
    count = 0;
    if (size > MAX_KEPT_BYTES) {
      entries = new WireWriter();
    }
    return out.toBytes();
  }
}
