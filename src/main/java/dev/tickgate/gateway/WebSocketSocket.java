package dev.tickgate.gateway;

import dev.tickgate.bus.Loop;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Wire;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrame;
import io.vertx.core.internal.http.WebSocketInternal;

/** A client on WebSocket. Fragments are passed on as they come, never gathered. */
final class WebSocketSocket extends ChannelSocket {

  private final ServerWebSocket socket;
  private int messageBytes;
  private boolean finished;

  private WebSocketSocket(ServerWebSocket socket) {
    super(((WebSocketInternal) socket).channelHandlerContext(), socket.remoteAddress());
    this.socket = socket;
  }

  static void serve(ServerWebSocket socket, Gateway gateway) {
    WebSocketSocket webSocket = new WebSocketSocket(socket);
    Connection connection = gateway.open(webSocket, Transport.WEBSOCKET);
    socket.frameHandler(frame -> webSocket.onFrame(frame, connection));
    socket.exceptionHandler(failure -> webSocket.close());
    webSocket
        .channel
        .pipeline()
        .addBefore(webSocket.channel.name(), null, webSocket.new Guard(connection, gateway.loop));
    socket.closeHandler(closed -> connection.onClosed());
  }

  @Override
  Future<Void> writePiece(Buffer piece, boolean first, boolean last) {
    return socket.writeFrame(
        first
            ? WebSocketFrame.binaryFrame(piece, last)
            : WebSocketFrame.continuationFrame(piece, last));
  }

  @Override
  public void finish() {
    finished = true;
    closeOnFailure(
        channel
            .writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE))
            .addListener(written -> super.finish()));
  }

  private void onFrame(WebSocketFrame frame, Connection connection) {
    switch (frame.type()) {
      case BINARY, CONTINUATION ->
          onData(frame.binaryData().getBytes(), frame.isFinal(), connection);
      case TEXT -> {
        connection.refuse(
            Refusal.of(ErrorCode.BAD_MESSAGE, "WebSocket messages must be binary, not text"));
        connection.onOverhead(frame.binaryData().length());
      }
      case PING, PONG -> connection.onOverhead(frame.binaryData().length());
      case CLOSE -> {}
    }
  }

  private void onData(byte[] bytes, boolean last, Connection connection) {
    messageBytes = Math.min(messageBytes + bytes.length, Wire.MAX_CLIENT_WEBSOCKET_BYTES + 1);
    if (messageBytes > Wire.MAX_CLIENT_WEBSOCKET_BYTES) {
      connection.refuse(tooLarge());
    } else if (last && messageBytes == 0) {
      connection.refuse(Refusal.of(ErrorCode.BAD_MESSAGE, "a WebSocket message must not be empty"));
    }
    connection.onBytes(bytes);
    if (last) {
      messageBytes = 0;
      connection.onMessageBoundary();
    } else {
      connection.onOverhead(0);
    }
  }

  private void onFailure(Throwable failure, Connection connection) {
    if (failure instanceof CorruptedWebSocketFrameException corrupt) {
      connection.refuse(
          corrupt.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG)
              ? tooLarge()
              : Refusal.of(
                  ErrorCode.BAD_MESSAGE, "not a valid WebSocket frame: " + corrupt.getMessage()));
    } else {
      close();
    }
  }

  private static Refusal tooLarge() {
    return Refusal.of(
        ErrorCode.TOO_LARGE,
        "a WebSocket message may have at most " + Wire.MAX_CLIENT_WEBSOCKET_BYTES + " bytes");
  }

  /** Sits ahead of Vert.x, where its own handling would get in the way. */
  private final class Guard extends ChannelInboundHandlerAdapter {
    private final Connection connection;
    private final Loop loop;

    Guard(Connection connection, Loop loop) {
      this.connection = connection;
      this.loop = loop;
    }

    /** Vert.x answers every ping, and would queue the answers for a client that does not read. */
    @Override
    public void channelRead(ChannelHandlerContext next, Object message) {
      if (message instanceof PingWebSocketFrame ping
          && (finished || !next.channel().isWritable())) {
        // As a pong it is only counted.
        next.fireChannelRead(new PongWebSocketFrame(ping.content()));
      } else {
        next.fireChannelRead(message);
      }
    }

    /** Vert.x would close on a bad frame before the client is told why. */
    @Override
    public void exceptionCaught(ChannelHandlerContext next, Throwable failure) {
      loop.execute(() -> onFailure(failure, connection));
    }
  }
}
