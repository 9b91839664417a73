package dev.tickgate.web;

import io.netty.handler.ssl.OpenSslPrivateKeyMethod;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.Map;
import javax.net.ssl.SSLEngine;

/** Signs for BoringSSL with the JDK, which lets Netty do it on a worker thread. */
record HandshakeSigner(PrivateKey key) implements OpenSslPrivateKeyMethod {
  private static final Map<Integer, String> NAMES =
      Map.of(
          SSL_SIGN_RSA_PKCS1_SHA256,
          "SHA256withRSA",
          SSL_SIGN_RSA_PKCS1_SHA384,
          "SHA384withRSA",
          SSL_SIGN_RSA_PKCS1_SHA512,
          "SHA512withRSA",
          SSL_SIGN_ECDSA_SECP256R1_SHA256,
          "SHA256withECDSA",
          SSL_SIGN_ECDSA_SECP384R1_SHA384,
          "SHA384withECDSA",
          SSL_SIGN_ECDSA_SECP521R1_SHA512,
          "SHA512withECDSA");
  private static final Map<Integer, Integer> PSS_BITS =
      Map.of(
          SSL_SIGN_RSA_PSS_RSAE_SHA256,
          256,
          SSL_SIGN_RSA_PSS_RSAE_SHA384,
          384,
          SSL_SIGN_RSA_PSS_RSAE_SHA512,
          512);

  @Override
  public byte[] sign(SSLEngine engine, int algorithm, byte[] input)
      throws GeneralSecurityException {
    Signature signature = signatureOf(algorithm);
    signature.initSign(key);
    signature.update(input);
    return signature.sign();
  }

  @Override
  public byte[] decrypt(SSLEngine engine, byte[] input) throws GeneralSecurityException {
    throw new NoSuchAlgorithmException("RSA key exchange is not offered");
  }

  @Override
  public String toString() {
    return "HandshakeSigner[" + key.getAlgorithm() + "]";
  }

  private static Signature signatureOf(int algorithm) throws GeneralSecurityException {
    Integer bits = PSS_BITS.get(algorithm);
    if (bits == null) {
      return Signature.getInstance(NAMES.getOrDefault(algorithm, "TLS scheme " + algorithm));
    }
    String hash = "SHA-" + bits;
    Signature pss = Signature.getInstance("RSASSA-PSS");
    pss.setParameter(
        new PSSParameterSpec(
            hash,
            "MGF1",
            new MGF1ParameterSpec(hash),
            bits / Byte.SIZE,
            PSSParameterSpec.TRAILER_FIELD_BC));
    return pss;
  }
}
