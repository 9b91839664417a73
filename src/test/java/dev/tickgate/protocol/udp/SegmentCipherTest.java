package dev.tickgate.protocol.udp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.wire.WireWriter;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class SegmentCipherTest {
  private static final int HEADER_BYTES = 13;

  private final Random random = new Random(1);

  @Test
  void bodyOfEveryLengthIsWhatTheJdksCounterModeGives() throws GeneralSecurityException {
    byte[] key = bytes(32);
    SegmentCipher cipher = new SegmentCipher(7, key, bytes(32));
    Cipher reference = Cipher.getInstance("AES/CTR/NoPadding");
    // Downwards, so that each datagram finds what a longer one has left in the thread's arrays.
    for (int length = Datagrams.MAX_RUN_BYTES; length >= 0; length--) {
      int number = random.nextInt(Integer.MAX_VALUE);
      Segment segment = new Segment(number, 1, 2, 3, 4, 5, 300, bytes(length));
      reference.init(
          Cipher.DECRYPT_MODE,
          new SecretKeySpec(key, "AES"),
          new IvParameterSpec(ByteBuffer.allocate(16).putInt(number).array()));

      byte[] datagram = cipher.seal(segment);

      assertThat(
              reference.doFinal(
                  datagram, HEADER_BYTES, datagram.length - HEADER_BYTES - Datagrams.TAG_BYTES))
          .isEqualTo(
              new WireWriter()
                  .raw(new byte[] {1, 2, 3, 4, 5})
                  .uint(300)
                  .raw(segment.run())
                  .toBytes());
      assertThat(cipher.open(datagram)).usingRecursiveComparison().isEqualTo(segment);
    }
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
