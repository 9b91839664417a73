package dev.tickgate.gateway.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tickgate.sim.ErrorLog;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.epoll.Epoll;
import io.vertx.core.Vertx;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectReadsTest {
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private Vertx vertx;
  private int port;

  @BeforeEach
  void listen() {
    assumeTrue(Epoll.isAvailable());
    vertx = VertxTransports.builder(server -> {}, true).build();
    port =
        vertx
            .createNetServer()
            .connectHandler(this::serve)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
  }

  @AfterEach
  void stop() {
    if (vertx != null) {
      vertx.close().await();
    }
  }

  private void serve(NetSocket socket) {
    ChannelHandlerContext context = ((NetSocketInternal) socket).channelHandlerContext();
    ChannelSocket served =
        new ChannelSocket(context, context, null) {
          @Override
          void writeHeader(ByteBuf out, int size, boolean first, boolean last) {}
        };
    socket.handler(bytes -> events.add("through Netty: " + bytes));
    socket.exceptionHandler(failure -> {});
    socket.closeHandler(closed -> events.add("closed"));
    served.readDirectly(
        (bytes, count) -> {
          String text = new String(bytes, 0, count, UTF_8);
          if (text.equals("!")) {
            throw new IllegalStateException("a bug");
          }
          if (text.equals("-")) {
            served.setReading(false);
            // As a decoder does that has had only a part of a frame.
            context.read();
          }
          events.add(text);
        });
    events.add("open");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void bytesComeDirectlyAndTheEndThroughNetty(boolean reset) throws Exception {
    try (Socket client = connect()) {
      client.setSoLinger(reset, 0);
      client.getOutputStream().write('a');
      assertThat(nextEvent()).isEqualTo("a");
    }

    assertThat(nextEvent()).isEqualTo("closed");
  }

  @Test
  void socketThatStopsReadingIsLeftToNetty() throws Exception {
    try (Socket client = connect()) {
      client.getOutputStream().write('-');
      assertThat(nextEvent()).isEqualTo("-");
      client.getOutputStream().write('a');

      assertThat(nextEvent()).isEqualTo("through Netty: a");
    }
  }

  @Test
  void bugInAReaderClosesThatSocketAlone() throws Exception {
    try (Socket victim = connect();
        Socket other = connect()) {
      victim.getOutputStream().write('!');
      assertThat(nextEvent()).isEqualTo("closed");
      other.getOutputStream().write('a');
      assertThat(nextEvent()).isEqualTo("a");
    }
    assertThat(ErrorLog.take()).singleElement().asString().contains("a bug");
  }

  private Socket connect() throws Exception {
    Socket client = new Socket(InetAddress.getLoopbackAddress(), port);
    assertThat(nextEvent()).isEqualTo("open");
    return client;
  }

  private String nextEvent() throws InterruptedException {
    return events.poll(30, SECONDS);
  }
}
