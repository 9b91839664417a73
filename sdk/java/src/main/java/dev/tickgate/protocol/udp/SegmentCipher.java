package dev.tickgate.protocol.udp;

import static dev.tickgate.protocol.udp.Datagrams.TAG_BYTES;
import static dev.tickgate.protocol.wire.WireWriter.uintSize;

import dev.tickgate.protocol.wire.Nullable;
import dev.tickgate.protocol.wire.WireException;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.OptionalLong;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** Turns the segments of one direction into DATA datagrams and back: AES-CTR, then HMAC. */
public final class SegmentCipher {
  private static final int NUMBER_AT = 1 + Long.BYTES;
  private static final int HEADER_BYTES = NUMBER_AT + Integer.BYTES;
  private static final int BLOCK_BYTES = 16;
  private static final byte[] NO_TAG = new byte[TAG_BYTES];
  private static final ThreadLocal<Blocks> BLOCKS = ThreadLocal.withInitial(Blocks::new);

  /** Room for the counters and the key stream of one datagram. */
  private static final class Blocks {
    final ByteBuffer counters = ByteBuffer.allocate(Datagrams.MAX_BYTES + BLOCK_BYTES);
    final byte[] keyStream = new byte[counters.capacity()];
  }

  public final long connectionId;

  private final Hmac tags;
  private final Cipher aes;

  SegmentCipher(long connectionId, byte[] cipherKey, byte[] tagKey) {
    this.connectionId = connectionId;

    this.tags = new Hmac(tagKey);
    try {
      this.aes = Cipher.getInstance("AES/ECB/NoPadding");
      aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(cipherKey, "AES"));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JDK has AES", e);
    }
  }

  /** Has the JDK load its ciphers, which reads files and takes longer than a tick. */
  public static void preload() {
    byte[] key = new byte[Datagrams.SECRET_BYTES];
    SegmentCipher cipher = new SegmentCipher(0, key, key);
    cipher.open(cipher.seal(new Segment(0, 0, 0, 0, 0, 0, 0, key)));
  }

  /** Is empty for anything that has not the shape of a DATA datagram. */
  public static OptionalLong connectionIdOf(byte[] datagram) {
    return datagram.length > HEADER_BYTES + TAG_BYTES
            && datagram.length <= Datagrams.MAX_BYTES
            && datagram[0] == Datagrams.DATA
        ? OptionalLong.of(ByteBuffer.wrap(datagram).getLong(1))
        : OptionalLong.empty();
  }

  /** No two segments may have one number, or they would share a key stream. */
  public byte[] seal(Segment segment) {
    int size =
        2
            + uintSize(segment.seen())
            + uintSize(segment.heldMs())
            + uintSize(segment.received())
            + uintSize(segment.offset())
            + segment.run().length;
    WireWriter out = new WireWriter(HEADER_BYTES + size + TAG_BYTES);
    out.u8(Datagrams.DATA).int64(connectionId).int32(segment.number());
    out.u8(segment.flags()).u8(segment.loss());
    out.uint(segment.seen()).uint(segment.heldMs()).uint(segment.received()).uint(segment.offset());
    byte[] datagram = out.raw(segment.run()).raw(NO_TAG).toBytes();
    byte[] keyStream = keyStream(segment.number(), size);
    for (int i = 0; i < size; i++) {
      datagram[HEADER_BYTES + i] ^= keyStream[i];
    }
    return tags.sign(datagram);
  }

  /** Returns null for a datagram that is forged or malformed. */
  public @Nullable Segment open(byte[] datagram) {
    if (!connectionIdOf(datagram).isPresent() || !tags.hasSigned(datagram)) {
      return null;
    }
    int number = ByteBuffer.wrap(datagram).getInt(NUMBER_AT);
    if (number < 0) {
      return null;
    }
    int size = datagram.length - HEADER_BYTES - TAG_BYTES;
    byte[] plain = keyStream(number, size);
    for (int i = 0; i < size; i++) {
      plain[i] ^= datagram[HEADER_BYTES + i];
    }
    WireReader in = new WireReader(plain, 0, size);
    try {
      return new Segment(
          number,
          in.u8("flags"),
          in.u8("loss"),
          in.uint("seen"),
          in.uint("heldMs"),
          in.uint("received"),
          in.uint("offset"),
          in.rest());
    } catch (WireException e) {
      return null;
    }
  }

  /**
   * Returns at least that much of a datagram's key stream, in an array that the thread's next call
   * uses again. The JDK's own counter mode has to be set up anew for each datagram, which costs
   * three times what encrypting it does.
   */
  private byte[] keyStream(int number, int size) {
    Blocks blocks = BLOCKS.get();
    int end = 0;
    for (; end < size; end += BLOCK_BYTES) {
      blocks
          .counters
          .putInt(end, number)
          .putInt(end + BLOCK_BYTES - Integer.BYTES, end / BLOCK_BYTES);
    }
    try {
      aes.doFinal(blocks.counters.array(), 0, end, blocks.keyStream);
      return blocks.keyStream;
    } catch (GeneralSecurityException e) {
      throw new AssertionError("the counters are whole blocks", e);
    }
  }
}
