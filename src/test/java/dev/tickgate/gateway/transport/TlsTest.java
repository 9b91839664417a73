package dev.tickgate.gateway.transport;

import static dev.tickgate.sim.HelloBuilder.hello;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.gateway.PlainClient;
import dev.tickgate.node.TestNode;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message.Heard;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.protocol.wire.Message.Pong;
import dev.tickgate.protocol.wire.Message.Probe;
import dev.tickgate.protocol.wire.Message.Say;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.web.Pem;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a TLS peer can do beside sending whole records, with the shortcuts and without. */
@ParameterizedClass(name = "{0} key, shortcuts {1}")
@CsvSource({"EC, true", "RSA, true", "EC, false"})
class TlsTest {
  @TempDir static Path folder;
  private static TestNode node;

  @Parameter(0)
  String key;

  @Parameter(1)
  boolean shortcuts;

  @BeforeParameterizedClassInvocation
  static void start(String key, boolean shortcuts) throws Exception {
    Pem.forName(key, "ip:127.0.0.1", folder).writeTo(folder);
    node =
        new TestNode(
            folder,
            "tls: {certificateFile: cert.pem, keyFile: key.pem}\nlimits: {idleTimeout: 10m}\nruntime: {shortcuts: "
                + shortcuts
                + "}");
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    node.close();
  }

  private static PlainClient join(String scheme) throws IOException {
    PlainClient client =
        new PlainClient(node.url(scheme))
            .send(hello("ann").room(UUID.randomUUID().toString()).build());
    client.next(Welcome.class);
    return client;
  }

  private static void assertAnswers(PlainClient client) throws IOException {
    assertThat(client.send(new Ping(new byte[] {7})).next(Pong.class).data()).containsExactly(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void recordsMayComeInAnyPieces(String version) throws Exception {
    try (Socket plain =
            new Socket(InetAddress.getLoopbackAddress(), node.ports().tcpPort()) {
              @Override
              public OutputStream getOutputStream() throws IOException {
                // This stream passes every byte on by itself.
                return new FilterOutputStream(super.getOutputStream());
              }
            };
        SSLSocket tls =
            (SSLSocket)
                PlainClient.trustingAll()
                    .getSocketFactory()
                    .createSocket(plain, "127.0.0.1", 0, true)) {
      plain.setTcpNoDelay(true);
      tls.setSoTimeout(30_000);
      tls.setEnabledProtocols(new String[] {version});

      for (byte number = 0; number < 20; number++) {
        byte[] pong = Encoder.encode(new Pong(new byte[] {number}));
        tls.getOutputStream().write(Encoder.encode(new Probe(new byte[] {number})));
        assertThat(tls.getInputStream().readNBytes(pong.length)).isEqualTo(pong);
      }
      assertThat(tls.getSession().getProtocol()).isEqualTo(version);
    }
  }

  @Test
  void keyUpdatesChangeNothing() throws IOException {
    try (PlainClient client = join("tls")) {
      for (int update = 0; update < 3; update++) {
        // Under TLS 1.3, this updates the client's keys and asks the server to do the same.
        ((SSLSocket) client.top).startHandshake();
        assertAnswers(client);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tls", "wss"})
  void forgedRecordClosesThatConnectionAlone(String scheme) throws IOException {
    try (PlainClient victim = join(scheme);
        PlainClient other = join(scheme)) {
      assertAnswers(victim);

      victim.socket.getOutputStream().write(Arrays.copyOf(new byte[] {23, 3, 3, 0, 32}, 5 + 32));

      assertThat(victim.socket.getInputStream().readAllBytes())
          .as("at most an alert")
          .hasSizeLessThan(64);
      assertAnswers(other);
    }
  }

  @Test
  void messageJustBeforeTheClosingAlertCounts() throws IOException {
    String room = UUID.randomUUID().toString();
    try (PlainClient ann = new PlainClient(node.url("tls")).send(hello("ann").room(room).build());
        PlainClient bob = new PlainClient(node.url("tls")).send(hello("bob").room(room).build())) {
      ann.next(Start.class);

      ann.send(new Say(new byte[] {9})).top.shutdownOutput();

      assertThat(bob.next(Heard.class).data()).containsExactly(9);
    }
  }
}
