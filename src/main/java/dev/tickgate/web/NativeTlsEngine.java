package dev.tickgate.web;

import static java.util.Objects.requireNonNull;

import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.OpenSslContextOption;
import io.netty.handler.ssl.OpenSslX509KeyManagerFactory;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.spi.tls.SslContextFactory;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * TLS by the BoringSSL that Netty brings. Left to itself it would do a whole handshake on the event
 * loop, so the signature is made by {@link HandshakeSigner}, and only cheap key exchanges are
 * offered.
 */
final class NativeTlsEngine extends OpenSSLEngineOptions {
  private static final String[] GROUPS = {"X25519MLKEM768", "x25519", "secp256r1"};

  // Those with forward secrecy, in which the key only signs.
  private static final List<String> CIPHERS =
      OpenSsl.availableJavaCipherSuites().stream()
          .filter(name -> name.matches("TLS_(ECDHE_(ECDSA|RSA)_WITH_)?(AES|CHACHA20)_.*"))
          .sorted(Comparator.comparing(name -> name.contains("CBC")))
          .toList();

  @Override
  public OpenSSLEngineOptions copy() {
    return new NativeTlsEngine().setUseWorkerThread(getUseWorkerThread());
  }

  @Override
  public SslContextFactory sslContextFactory() {
    return new Factory();
  }

  private static final class Factory implements SslContextFactory {
    private @Nullable X509KeyManager keys;
    private @Nullable Set<String> protocols;

    @Override
    public SslContextFactory keyMananagerFactory(KeyManagerFactory factory) {
      keys = (X509KeyManager) factory.getKeyManagers()[0];
      return this;
    }

    @Override
    public SslContextFactory enabledProtocols(Set<String> enabled) {
      protocols = enabled;
      return this;
    }

    @Override
    public SslContext create() throws SSLException {
      X509KeyManager manager = requireNonNull(keys);
      String rsa = manager.chooseServerAlias("RSA", null, null);
      String alias = rsa != null ? rsa : manager.chooseServerAlias("EC", null, null);
      try {
        return SslContextBuilder.forServer(
                OpenSslX509KeyManagerFactory.newKeyless(manager.getCertificateChain(alias)))
            .sslProvider(SslProvider.OPENSSL)
            .protocols(protocols)
            .ciphers(CIPHERS, SupportedCipherSuiteFilter.INSTANCE)
            .option(OpenSslContextOption.GROUPS, GROUPS)
            .option(
                OpenSslContextOption.PRIVATE_KEY_METHOD,
                new HandshakeSigner(manager.getPrivateKey(alias)))
            .build();
      } catch (GeneralSecurityException | IOException e) {
        throw new SSLException(e);
      }
    }
  }
}
