package dev.tickgate.gateway.transport;

import static dev.tickgate.web.Channels.closeOnFailure;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tickgate.bus.Loop;
import dev.tickgate.gateway.Connection;
import dev.tickgate.gateway.Gateway;
import dev.tickgate.gateway.Transport;
import dev.tickgate.memory.PendingSockets;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrameEncoder;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrame;
import io.vertx.core.internal.http.WebSocketInternal;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A client on WebSocket. Fragments are passed on as they come, never gathered. */
final class WebSocketSocket extends ChannelSocket {

  private static final int FINAL_BIT = 0x80;
  private static final int BINARY_OPCODE = 2;
  private static final int TWO_BYTE_LENGTH = 126;

  private int messageBytes;
  private boolean finished;
  private @Nullable WebSocketCloseStatus closeStatus;
  private @Nullable ShortFrameDecoder plain;
  private IntConsumer onDiscarded = size -> {};

  private WebSocketSocket(ChannelHandlerContext channel, ServerWebSocket socket) {
    super(channel, channel.pipeline().context(WebSocketFrameEncoder.class), socket.remoteAddress());
  }

  static void serve(ServerWebSocket socket, Gateway gateway, PendingSockets.Entry pending) {
    WebSocketSocket webSocket =
        new WebSocketSocket(((WebSocketInternal) socket).channelHandlerContext(), socket);
    Connection connection = gateway.open(webSocket, Transport.WEBSOCKET, pending);
    socket.frameHandler(frame -> webSocket.onFrame(frame, connection));
    socket.exceptionHandler(failure -> webSocket.close());
    ShortFrameDecoder plain =
        new ShortFrameDecoder(
            (bytes, count) -> {
              connection.onBytes(bytes, count);
              connection.onMessageBoundary();
            });
    plain.onHeld(connection::countBuffers);
    webSocket.plain = plain;
    webSocket.onDiscarded = connection::onOverhead;
    ChannelPipeline pipeline = webSocket.channel.pipeline();
    pipeline.addBefore(pipeline.context(WebSocketFrameDecoder.class).name(), null, plain);
    webSocket.intercept(webSocket.new FrameInterceptor(connection, plain, gateway.loop));
    webSocket.readDirectly(plain);
    socket.closeHandler(closed -> connection.onClosed());
  }

  @Override
  void writeHeader(ByteBuf out, int size, boolean first, boolean last) {
    out.writeByte((last ? FINAL_BIT : 0) | (first ? BINARY_OPCODE : 0));
    if (size < TWO_BYTE_LENGTH) {
      out.writeByte(size);
    } else {
      out.writeByte(TWO_BYTE_LENGTH).writeShort(size);
    }
  }

  /** The decoder's buffer grows by doubling. */
  @Override
  public long undecodedBytes() {
    return plain == null ? 0 : 2 * plain.undecodedBytes();
  }

  @Override
  public void onClosing(@Nullable Refusal refusal) {
    closeWith(refusal == null ? WebSocketCloseStatus.NORMAL_CLOSURE : statusOf(refusal));
    requireNonNull(plain).discardAll(onDiscarded);
    // Nothing else makes it let go of an unfinished frame.
    if (channel.pipeline().get(WebSocketFrameDecoder.class) != null) {
      channel.pipeline().remove(WebSocketFrameDecoder.class);
    }
  }

  @Override
  public void finish() {
    finished = true;
    closeOnFailure(
        channel
            .writeAndFlush(new CloseWebSocketFrame(requireNonNull(closeStatus)))
            .addListener(written -> super.finish()));
  }

  /** The first cause stands, as the transport knows better than the ERROR that follows from it. */
  private void closeWith(WebSocketCloseStatus status) {
    closeStatus = requireNonNullElse(closeStatus, status);
  }

  private static WebSocketCloseStatus statusOf(Refusal refusal) {
    return switch (ErrorCode.of(refusal.code())) {
      case BAD_MESSAGE -> WebSocketCloseStatus.INVALID_PAYLOAD_DATA;
      case TOO_LARGE -> WebSocketCloseStatus.MESSAGE_TOO_BIG;
      case UNAVAILABLE -> WebSocketCloseStatus.TRY_AGAIN_LATER;
      default -> WebSocketCloseStatus.POLICY_VIOLATION;
    };
  }

  private void onFrame(WebSocketFrame frame, Connection connection) {
    switch (frame.type()) {
      case BINARY, CONTINUATION ->
          onData(frame.binaryData().getBytes(), frame.isFinal(), connection);
      case TEXT -> {
        closeWith(WebSocketCloseStatus.INVALID_MESSAGE_TYPE);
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
      closeWith(corrupt.closeStatus());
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

  /** Sits ahead of Vert.x, where its own handling would get in the way or cost time. */
  private final class FrameInterceptor extends ChannelInboundHandlerAdapter {
    private final ShortFrameDecoder plain;
    private final Connection connection;
    private final Loop loop;
    private boolean passedOn;

    FrameInterceptor(Connection connection, ShortFrameDecoder plain, Loop loop) {
      this.plain = plain;
      this.connection = connection;
      this.loop = loop;
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext next) {
      if (passedOn) {
        passedOn = false;
        next.fireChannelReadComplete();
      }
    }

    @Override
    public void channelRead(ChannelHandlerContext next, Object message) {
      if (message instanceof ByteBuf leftByDecoder) {
        leftByDecoder.release();
        return;
      }
      if (message instanceof io.netty.handler.codec.http.websocketx.WebSocketFrame frame) {
        plain.onDecoded(frame);
      }
      if (message instanceof BinaryWebSocketFrame frame) {
        onData(bytesOf(frame.content()), frame.isFinalFragment(), connection);
        return;
      }
      if (message instanceof ContinuationWebSocketFrame frame) {
        onData(bytesOf(frame.content()), frame.isFinalFragment(), connection);
        return;
      }
      passedOn = true;
      onOthersWriting();
      // Vert.x answers every ping, and would queue the answers for a client that does not read.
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
