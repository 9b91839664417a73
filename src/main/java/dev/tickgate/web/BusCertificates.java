package dev.tickgate.web;

import dev.tickgate.config.Settings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.config.WatchedFiles;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;

/**
 * Mutual TLS between nodes: each must show a certificate that the cluster's own authority has
 * signed.
 */
public record BusCertificates(KeyCertOptions own, PemTrustOptions authority) {
  /** Blocks. */
  public static BusCertificates load(Settings.BusTls files) throws SettingsException {
    KeyCertOptions own = CertificateLoader.read(files.certificateFile(), files.keyFile());
    return new WatchedFiles<>(
            "a PEM file",
            List.of(files.authorityFile()),
            texts -> {
              BusCertificates loaded =
                  new BusCertificates(
                      own, new PemTrustOptions().addCertValue(Buffer.buffer(texts.get(0))));
              loaded.check(files);
              return loaded;
            })
        .get();
  }

  public void applyTo(EventBusOptions bus) {
    // Left to itself, the bus would trust any certificate and ask for none.
    bus.setSsl(true)
        .setTrustAll(false)
        .setClientAuth(ClientAuth.REQUIRED)
        .setKeyCertOptions(own)
        .setTrustOptions(authority);
  }

  /** The other nodes would refuse it without a word. */
  // Vert.x is needed only to read a file, and these are values.
  @SuppressWarnings("NullAway")
  private void check(Settings.BusTls files) throws SettingsException {
    try {
      KeyStore store = ((PemKeyCertOptions) own).loadKeyStore(null);
      X509Certificate[] chain =
          Stream.of(store.getCertificateChain(store.aliases().nextElement()))
              .map(X509Certificate.class::cast)
              .toArray(X509Certificate[]::new);
      X509TrustManager trust =
          CertificateLoader.trustIn(
              files.authorityFile(), authority.getCertValues().get(0).toString());
      trust.checkClientTrusted(chain, "UNKNOWN");
      trust.checkServerTrusted(chain, "UNKNOWN");
    } catch (SettingsException e) {
      throw e;
    } catch (Exception e) {
      throw new SettingsException(
          files.certificateFile()
              + ": is not a certificate for both a client and a server that "
              + files.authorityFile()
              + " vouches for: "
              + e.getMessage());
    }
  }
}
