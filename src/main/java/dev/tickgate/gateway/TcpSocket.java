package dev.tickgate.gateway;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;

/** A client on plain TCP. */
final class TcpSocket extends ChannelSocket {
  private final NetSocket socket;

  private TcpSocket(NetSocket socket) {
    super(((NetSocketInternal) socket).channelHandlerContext(), socket.remoteAddress());
    this.socket = socket;
  }

  static void serve(NetSocket socket, Gateway gateway) {
    Door door = gateway.services.door();
    TcpSocket tcp = new TcpSocket(socket);
    socket.exceptionHandler(failure -> tcp.close());
    if (!door.acceptSocket()) {
      tcp.close();
      return;
    }
    Connection connection = gateway.open(tcp, Transport.TCP);
    socket.handler(bytes -> connection.onBytes(bytes.getBytes()));
    socket.closeHandler(
        closed -> {
          door.onSocketClosed();
          connection.onClosed();
        });
  }

  @Override
  Future<Void> writePiece(Buffer piece, boolean first, boolean last) {
    return socket.write(piece);
  }
}
