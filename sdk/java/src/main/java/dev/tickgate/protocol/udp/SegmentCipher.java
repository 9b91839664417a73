package dev.tickgate.protocol.udp;

import static dev.tickgate.protocol.udp.Datagrams.TAG_BYTES;

import dev.tickgate.protocol.wire.Nullable;
import dev.tickgate.protocol.wire.WireException;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.OptionalLong;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Turns the segments of one direction into DATA datagrams and back: AES-CTR, then HMAC. */
public final class SegmentCipher {
  private static final int NUMBER_AT = 1 + Long.BYTES;
  private static final int HEADER_BYTES = NUMBER_AT + Integer.BYTES;
  private static final int BLOCK_BYTES = 16;
  private static final int MAX_FIELD_BYTES = 2 + 4 * WireReader.MAX_UINT_BYTES;

  public final long connectionId;
  private final SecretKeySpec key;
  private final Hmac tags;
  private final Cipher aes;

  SegmentCipher(long connectionId, byte[] cipherKey, byte[] tagKey) {
    this.connectionId = connectionId;
    this.key = new SecretKeySpec(cipherKey, "AES");
    this.tags = new Hmac(tagKey);
    try {
      this.aes = Cipher.getInstance("AES/CTR/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JDK has AES-CTR", e);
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
    WireWriter out =
        new WireWriter(MAX_FIELD_BYTES + segment.run().length)
            .u8(segment.flags())
            .u8(segment.loss());
    out.uint(segment.seen()).uint(segment.heldMs()).uint(segment.received()).uint(segment.offset());
    byte[] plain = out.raw(segment.run()).toBytes();
    byte[] datagram = new byte[HEADER_BYTES + plain.length + TAG_BYTES];
    ByteBuffer.wrap(datagram)
        .put((byte) Datagrams.DATA)
        .putLong(connectionId)
        .putInt(segment.number());
    crypt(segment.number(), plain, 0, plain.length, datagram, HEADER_BYTES);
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
    byte[] plain = new byte[datagram.length - HEADER_BYTES - TAG_BYTES];
    crypt(number, datagram, HEADER_BYTES, plain.length, plain, 0);
    WireReader in = new WireReader(plain);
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

  /** In counter mode, decrypting is encrypting. */
  private void crypt(int number, byte[] bytes, int from, int count, byte[] out, int at) {
    byte[] counter = ByteBuffer.allocate(BLOCK_BYTES).putInt(number).array();
    try {
      aes.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(counter));
      aes.doFinal(bytes, from, count, out, at);
    } catch (GeneralSecurityException e) {
      throw new AssertionError("the key and the counter have valid sizes", e);
    }
  }
}
