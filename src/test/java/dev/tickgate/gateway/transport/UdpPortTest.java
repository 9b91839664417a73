package dev.tickgate.gateway.transport;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tickgate.gateway.udp.UdpMetrics;
import dev.tickgate.gateway.udp.UdpServices;
import dev.tickgate.sim.SimNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.EventLoop;
import io.netty.channel.epoll.Epoll;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class UdpPortTest {
  private static final int BURST = 100;

  /** A busy loop sleeps between its turns, so what a turn leaves becomes a standing queue. */
  @Test
  void oneTurnReadsABurst() throws Exception {
    assumeTrue(Epoll.isAvailable());
    SimNode node = new SimNode("");
    MeterRegistry meters = new SimpleMeterRegistry();
    UdpServices services =
        new UdpServices("", 0, new byte[32], InstantSource.system(), new UdpMetrics(meters));
    Vertx vertx = VertxTransports.builder(server -> {}, true).build();
    try (DatagramSocket client = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      EventLoop loop = ((ContextInternal) vertx.getOrCreateContext()).nettyEventLoop();
      // An address of its own, where the client's port number is free too.
      InetSocketAddress address = new InetSocketAddress("127.0.0.3", client.getLocalPort());
      UdpPort.bind(
              loop,
              address,
              node.parts.gateways.get(0),
              services,
              node.parts.budget.newPendingSockets())
          .await();

      CompletableFuture<Double> read = new CompletableFuture<>();
      loop.submit(
              () -> {
                for (int i = 0; i < BURST; i++) {
                  client.send(new DatagramPacket(new byte[1], 1, address));
                }
                // A timer that a task sets runs after the next round of reads.
                var unused =
                    loop.schedule(
                        () ->
                            read.complete(
                                meters
                                    .get("tickgate.udp.datagrams")
                                    .tag("direction", "received")
                                    .counter()
                                    .count()),
                        0,
                        SECONDS);
                return null;
              })
          .get();

      assertThat(read.get()).isEqualTo(BURST);
    } finally {
      vertx.close().await();
    }
  }
}
