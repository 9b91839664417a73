package dev.tickgate.web;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.config.Settings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.config.WatchedFiles;
import io.netty.handler.ssl.OpenSsl;
import io.vertx.core.Future;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.SSLEngineOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each port its TLS and its PROXY protocol, and hands a renewed certificate to all of them.
 */
public final class PortSecurity {
  private static final Logger LOG = LoggerFactory.getLogger(PortSecurity.class);

  private final Settings settings;
  private final @Nullable WatchedFiles<ServerSSLOptions> certificate;
  private final List<Function<ServerSSLOptions, Future<Boolean>>> servers =
      new CopyOnWriteArrayList<>();

  /** Blocks. */
  public PortSecurity(Settings settings) throws SettingsException {
    this.settings = settings;
    this.certificate =
        settings.tls().ports().isEmpty()
            ? null
            : CertificateLoader.watch(settings.tls(), settings.limits().helloTimeoutNanos());
  }

  public <T extends NetServerOptions> T configure(Settings.Port port, T options) {
    long timeoutNanos = settings.limits().helloTimeoutNanos();
    if (settings.listen().proxyProtocol().contains(port)) {
      options
          .setUseProxyProtocol(true)
          .setProxyProtocolTimeout(timeoutNanos)
          .setProxyProtocolTimeoutUnit(NANOSECONDS);
    }
    if (isEncrypted(port)) {
      options
          .setSsl(true)
          .setKeyCertOptions(requireNonNull(certificate).get().getKeyCertOptions())
          .setSslHandshakeTimeout(timeoutNanos)
          .setSslHandshakeTimeoutUnit(NANOSECONDS)
          // A handshake costs milliseconds, which frames on the same loop must not wait for.
          .setSslEngineOptions(engine().setUseWorkerThread(true));
    }
    return options;
  }

  /** Takes the way to give a listening server a new certificate. */
  public void follow(Settings.Port port, Function<ServerSSLOptions, Future<Boolean>> update) {
    if (isEncrypted(port)) {
      servers.add(update);
    }
  }

  /** Looks at the files. Blocks. */
  public void poll() {
    if (certificate != null && certificate.poll()) {
      ServerSSLOptions renewed = certificate.get();
      servers.forEach(
          update ->
              update
                  .apply(renewed)
                  .onFailure(
                      failure ->
                          LOG.error("A port keeps its old certificate: {}", failure.toString())));
    }
  }

  private SSLEngineOptions engine() {
    return settings.runtime().shortcuts() && OpenSsl.isAvailable()
        ? new NativeTlsEngine()
        : new JdkSSLEngineOptions();
  }

  private boolean isEncrypted(Settings.Port port) {
    return settings.tls().ports().contains(port);
  }
}
