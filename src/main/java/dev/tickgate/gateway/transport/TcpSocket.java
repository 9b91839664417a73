package dev.tickgate.gateway.transport;

import dev.tickgate.gateway.Connection;
import dev.tickgate.gateway.Gateway;
import dev.tickgate.gateway.Transport;
import dev.tickgate.web.HandshakeLimiter;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;

/** A client on plain TCP. */
final class TcpSocket extends ChannelSocket {
  private TcpSocket(ChannelHandlerContext channel, NetSocket socket) {
    super(channel, channel, socket.remoteAddress());
  }

  static void serve(NetSocket socket, Gateway gateway) {

    TcpSocket tcp = new TcpSocket(((NetSocketInternal) socket).channelHandlerContext(), socket);
    socket.exceptionHandler(failure -> tcp.close());

    Connection connection =
        gateway.open(tcp, Transport.TCP, HandshakeLimiter.finish(tcp.channel.channel()));
    tcp.intercept(new ByteInterceptor(connection));
    tcp.readDirectly(connection::onBytes);
    socket.closeHandler(closed -> connection.onClosed());
  }

  @Override
  void writeHeader(ByteBuf out, int size, boolean first, boolean last) {
    // Messages carry their own lengths.
  }

  private static final class ByteInterceptor extends ChannelInboundHandlerAdapter {
    private final Connection connection;

    ByteInterceptor(Connection connection) {
      this.connection = connection;
    }

    @Override
    public void channelRead(ChannelHandlerContext next, Object bytes) {
      connection.onBytes(bytesOf((ByteBuf) bytes));
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext next) {
      // Vert.x has seen no read.
    }
  }
}
