package dev.tickgate.protocol.wire;

import dev.tickgate.protocol.wire.Message.Input;

/**
 * An INPUT where it lies in a buffer. One view reads input after input, so that they make no
 * garbage on their way to a frame. Whoever is handed a view must copy what it wants to keep.
 */
public final class InputView {
  private static final byte[] NONE = new byte[0];

  private final WireReader in = new WireReader(NONE);
  private int from;
  private int end;
  private int seq;
  private int payloadCount;
  private int payloadsFrom;
  private int payloadBytes;

  public static InputView of(Input input) {
    return new InputView().readFrom(new WireReader(Encoder.encode(input)));
  }

  /**
   * Reads a message without its length. Returns false if that is no INPUT.
   *
   * @throws WireException if it is a malformed one
   */
  public boolean read(byte[] bytes, int messageFrom, int messageEnd) {
    in.reset(bytes, messageFrom, messageEnd);
    if (in.u8("type") != Wire.INPUT) {
      return false;
    }
    seq = in.uint("seq");
    payloadCount = in.count("payloads", Wire.MAX_PAYLOADS);
    payloadsFrom = in.position();
    payloadBytes = 0;
    for (int i = 0; i < payloadCount; i++) {
      payloadBytes += in.skipBytes("payload");
    }
    from = messageFrom;
    end = in.position();
    return true;
  }

  /** Reads a field that {@link #writeTo} has written. */
  public InputView readFrom(WireReader fields) {
    int size = fields.skipBytes("input");
    read(fields.array(), fields.position() - size, fields.position());
    return this;
  }

  /** Lets go of the buffer. */
  public void clear() {
    in.reset(NONE, 0, 0);
  }

  public int seq() {
    return seq;
  }

  public int payloadCount() {
    return payloadCount;
  }

  public int payloadBytes() {
    return payloadBytes;
  }

  /** Returns the size of what {@link #read} needs of the message. */
  public int size() {
    return end - from;
  }

  public void copyTo(byte[] target, int at) {
    System.arraycopy(in.array(), from, target, at, size());
  }

  /** Writes the message with its length. */
  public void writeTo(WireWriter out) {
    out.uint(size()).raw(in.array(), from, size());
  }

  public Input toInput() {
    return (Input) Decoder.fromClient(new WireReader(in.array(), from, end));
  }

  /** Returns a reader of the payloads, which is good until the next call of this view. */
  WireReader payloads() {
    in.reset(in.array(), payloadsFrom, end);
    return in;
  }
}
