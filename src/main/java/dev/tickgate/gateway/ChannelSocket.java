package dev.tickgate.gateway;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.SocketAddress;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What both transports do through Netty, as Vert.x has no half close and no close without a flush.
 */
abstract class ChannelSocket implements Socket {
  // A large write is cut up, so that a slow reader's progress through it shows.
  private static final int PIECE_BYTES = 32 << 10;

  final ChannelHandlerContext channel;

  private final String address;

  ChannelSocket(ChannelHandlerContext channel, @Nullable SocketAddress remote) {
    this.channel = channel;
    this.address = remote == null ? "" : requireNonNullElse(remote.hostAddress(), "");
  }

  @Override
  public final String address() {
    return address;
  }

  abstract Future<Void> writePiece(Buffer piece, boolean first, boolean last);

  @Override
  public final void write(byte[] messages, IntConsumer onTaken) {
    for (int from = 0; from < messages.length; from += PIECE_BYTES) {
      int size = Math.min(PIECE_BYTES, messages.length - from);
      Buffer piece = Buffer.buffer(size).appendBytes(messages, from, size);
      writePiece(piece, from == 0, from + size == messages.length)
          .onSuccess(done -> onTaken.accept(size));
    }
  }

  @Override
  public final void setReading(boolean reading) {
    channel.channel().config().setAutoRead(reading);
  }

  @Override
  public void finish() {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls == null) {
      shutdownOutput();
    } else {
      closeOnFailure(tls.closeOutbound().addListener(notified -> shutdownOutput()));
    }
  }

  private void shutdownOutput() {
    closeOnFailure(((DuplexChannel) channel.channel()).shutdownOutput());
  }

  @Override
  public final void close() {
    closeOnFailure(channel.close());
  }

  // The listener is the handling: there is no further result to look at.
  @SuppressWarnings("FutureReturnValueIgnored")
  static void closeOnFailure(ChannelFuture operation) {
    operation.addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }
}
