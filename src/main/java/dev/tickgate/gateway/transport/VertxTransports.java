package dev.tickgate.gateway.transport;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.epoll.Epoll;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.impl.transports.EpollTransport;
import io.vertx.core.impl.transports.NioTransport;
import io.vertx.core.net.TcpConfig;
import java.util.function.Consumer;

/** Vert.x's transports, with the two hooks that it does not offer by itself. */
public final class VertxTransports {
  private VertxTransports() {}

  /**
   * Gives a Vert.x that calls back before it binds a port and, with epoll and {@code shortcuts},
   * allows {@link DirectReads} and {@link DirectWrites}.
   */
  public static VertxBuilder builder(Consumer<ServerBootstrap> beforeBind, boolean shortcuts) {
    return Vertx.builder()
        .withTransport(
            Epoll.isAvailable()
                ? new Choice("epoll", new HookedEpoll(beforeBind, shortcuts))
                : new Choice("nio", new HookedNio(beforeBind)));
  }

  private record Choice(String name, io.vertx.core.spi.transport.Transport implementation)
      implements io.vertx.core.transport.Transport {
    @Override
    public boolean available() {
      return implementation.isAvailable();
    }

    @Override
    public Throwable unavailabilityCause() {
      return implementation.unavailabilityCause();
    }
  }

  private static final class HookedEpoll extends EpollTransport {
    private final Consumer<ServerBootstrap> beforeBind;

    private final boolean shortcuts;

    HookedEpoll(Consumer<ServerBootstrap> beforeBind, boolean shortcuts) {
      this.shortcuts = shortcuts;
      this.beforeBind = beforeBind;
    }

    @Override
    public IoHandlerFactory ioHandlerFactory() {
      return shortcuts ? DirectReads.around(super.ioHandlerFactory()) : super.ioHandlerFactory();
    }

    @Override
    public void configure(TcpConfig config, boolean domainSocket, ServerBootstrap server) {
      super.configure(config, domainSocket, server);
      beforeBind.accept(server);
    }
  }

  private static final class HookedNio extends NioTransport {
    private final Consumer<ServerBootstrap> beforeBind;

    HookedNio(Consumer<ServerBootstrap> beforeBind) {
      this.beforeBind = beforeBind;
    }

    @Override
    public void configure(TcpConfig config, boolean domainSocket, ServerBootstrap server) {
      super.configure(config, domainSocket, server);
      beforeBind.accept(server);
    }
  }
}
