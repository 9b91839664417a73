package dev.tickgate.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.config.Settings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.config.WatchedFiles;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.core.net.TrustOptions;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** A certificate chain and its private key, from PEM files. */
public final class CertificateLoader {
  private CertificateLoader() {}

  public static WatchedFiles<ServerSSLOptions> watch(Settings.Tls settings, long handshakeNanos)
      throws SettingsException {
    List<Path> paths =
        List.of(requireNonNull(settings.certificateFile()), requireNonNull(settings.keyFile()));
    return new WatchedFiles<>(
        "a PEM file",
        paths,
        texts -> {
          PemKeyCertOptions pem =
              new PemKeyCertOptions()
                  .setCertValue(Buffer.buffer(texts.get(0)))
                  .setKeyValue(Buffer.buffer(texts.get(1)));
          check(pem, paths);
          ServerSSLOptions options = new ServerSSLOptions().setKeyCertOptions(pem);
          options.setSslHandshakeTimeout(handshakeNanos).setSslHandshakeTimeoutUnit(NANOSECONDS);
          return options;
        });
  }

  /** Trusts the certificates in that file, and no others. Blocks. */
  public static TrustOptions trusted(Path file) throws SettingsException {
    return new WatchedFiles<>(
            "a PEM file", List.of(file), texts -> TrustOptions.wrap(trustIn(file, texts.get(0))))
        .get();
  }

  static KeyCertOptions read(Path certificateFile, Path keyFile) throws SettingsException {
    return watch(new Settings.Tls(certificateFile, keyFile, List.of()), 1)
        .get()
        .getKeyCertOptions();
  }

  /** A renewal replaces one file before the other, and such a pair would fail every handshake. */
  // Vert.x is needed only to read a file, and these are values.
  @SuppressWarnings("NullAway")
  private static void check(PemKeyCertOptions pem, List<Path> paths) throws SettingsException {
    boolean matches;
    try {
      KeyStore store = pem.loadKeyStore(null);
      String alias = store.aliases().nextElement();
      PrivateKey key =
          (PrivateKey) store.getKey(alias, KeyStoreHelper.DUMMY_PASSWORD.toCharArray());
      Signature signature =
          Signature.getInstance(
              key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(store.getCertificate(alias).getPublicKey());
      matches = signature.verify(signed);
    } catch (SignatureException | InvalidKeyException e) {
      matches = false;
    } catch (Exception e) {
      throw new SettingsException(
          paths.get(0)
              + " and "
              + paths.get(1)
              + ": are not a certificate and its unencrypted RSA or EC key, both in PEM: "
              + e.getMessage());
    }
    if (!matches) {
      throw new SettingsException(
          paths.get(1) + ": is not the key of the first certificate in " + paths.get(0));
    }
  }

  static X509TrustManager trustIn(Path file, String pem) throws SettingsException {
    try {
      KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
      anchors.load(null, null);
      for (Certificate each :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
        anchors.setCertificateEntry("authority " + anchors.size(), each);
      }
      if (anchors.size() == 0) {
        throw new CertificateException("it has none");
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(anchors);
      return (X509TrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException e) {
      throw new SettingsException(
          file + ": is not one or more certificates in PEM: " + e.getMessage());
    }
  }
}
