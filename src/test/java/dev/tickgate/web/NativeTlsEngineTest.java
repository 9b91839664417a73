package dev.tickgate.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tickgate.gateway.PlainClient;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.OpenSsl;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeTlsEngineTest {
  @Test
  void signatureIsLeftToAWorker(@TempDir Path folder) throws Exception {
    assumeTrue(OpenSsl.isAvailable());
    Pem.forName("RSA", "ip:127.0.0.1", folder).writeTo(folder);
    KeyManagerFactory keys =
        CertificateLoader.read(folder.resolve("cert.pem"), folder.resolve("key.pem"))
            .getKeyManagerFactory(null);
    SSLEngine server =
        new NativeTlsEngine()
            .sslContextFactory()
            .keyMananagerFactory(keys)
            .create()
            .newEngine(ByteBufAllocator.DEFAULT);
    SSLEngine client = PlainClient.trustingAll().createSSLEngine();
    client.setUseClientMode(true);
    ByteBuffer wire = ByteBuffer.allocate(1 << 16);
    client.wrap(ByteBuffer.allocate(0), wire);

    server.unwrap(wire.flip(), ByteBuffer.allocate(1 << 16));
    List<String> tasks = new ArrayList<>();
    for (int step = 0; step < 10; step++) {
      Runnable task = server.getDelegatedTask();
      if (task != null) {
        tasks.add(task.getClass().getSimpleName());
        task.run();
      }
      server.wrap(ByteBuffer.allocate(0), wire.clear());
    }

    assertThat(tasks).as("choosing the certificate, and signing").hasSize(2);
    assertThat(server.getEnabledCipherSuites())
        .isNotEmpty()
        .noneMatch(name -> name.matches("TLS_RSA.*|.*(DES|PSK).*"));
  }
}
