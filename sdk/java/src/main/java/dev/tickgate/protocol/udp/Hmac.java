package dev.tickgate.protocol.udp;

import static dev.tickgate.protocol.udp.Datagrams.TAG_BYTES;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256 under one key. */
public final class Hmac {
  private static final String ALGORITHM = "HmacSHA256";

  // One for each key would be nine objects, and on a busy server nine cache misses for each
  // datagram.
  private static final ThreadLocal<Mac> MACS = ThreadLocal.withInitial(Hmac::newMac);

  private final SecretKeySpec key;

  public Hmac(byte[] key) {
    this.key = new SecretKeySpec(key, ALGORITHM);
  }

  /** Returns 32 bytes that serve one job alone. */
  public byte[] derive(int job, byte[]... context) {
    Mac mac = begin();
    mac.update((byte) job);
    for (byte[] part : context) {
      mac.update(part);
    }
    return mac.doFinal();
  }

  /** Fills the last bytes of a datagram with the tag of those before them, and returns it. */
  byte[] sign(byte[] datagram) {
    System.arraycopy(tagOf(datagram), 0, datagram, datagram.length - TAG_BYTES, TAG_BYTES);
    return datagram;
  }

  /** Compares in constant time. */
  boolean hasSigned(byte[] datagram) {
    return datagram.length > TAG_BYTES
        && MessageDigest.isEqual(
            tagOf(datagram),
            Arrays.copyOfRange(datagram, datagram.length - TAG_BYTES, datagram.length));
  }

  private byte[] tagOf(byte[] datagram) {
    Mac mac = begin();
    mac.update(datagram, 0, datagram.length - TAG_BYTES);
    return Arrays.copyOf(mac.doFinal(), TAG_BYTES);
  }

  private Mac begin() {
    Mac mac = MACS.get();
    try {
      mac.init(key);
    } catch (GeneralSecurityException e) {
      throw new AssertionError("any key suits " + ALGORITHM, e);
    }
    return mac;
  }

  private static Mac newMac() {
    try {
      return Mac.getInstance(ALGORITHM);
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JDK has " + ALGORITHM, e);
    }
  }
}
