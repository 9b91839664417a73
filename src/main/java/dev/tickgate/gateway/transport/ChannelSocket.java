package dev.tickgate.gateway.transport;

import static dev.tickgate.web.Channels.closeOnFailure;
import static java.util.Objects.requireNonNullElse;

import dev.tickgate.gateway.Socket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.net.SocketAddress;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What both transports do through Netty. Vert.x has no half close and no close without a flush, and
 * its queues cost time.
 */
abstract class ChannelSocket implements Socket {
  // A large write is cut up, so that a slow reader's progress through it shows.
  private static final int PIECE_BYTES = 32 << 10;

  private static final int MAX_HEADER_BYTES = 4;

  final ChannelHandlerContext channel;
  private final ChannelHandlerContext writer;

  /**
   * Null without the native transport, under the JDK's TLS, and with {@code runtime.shortcuts} off.
   */
  private final io.netty.channel.unix.@Nullable Socket direct;

  private final boolean encrypted;
  private final @Nullable DirectTls directTls;

  private int queuedPieces;
  private boolean othersMayBeWriting = true;

  private final String address;

  /**
   * {@code channel} is where Vert.x sits in the pipeline, and {@code writer} where bytes may be
   * written.
   */
  ChannelSocket(
      ChannelHandlerContext channel, ChannelHandlerContext writer, @Nullable SocketAddress remote) {
    this.writer = writer;
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    this.encrypted = tls != null;
    this.direct =
        (tls == null || DirectTls.canServe(tls))
                && channel.channel() instanceof UnixChannel unix
                && unix.fd() instanceof io.netty.channel.unix.Socket socket
                && DirectReads.allows(socket)
            ? socket
            : null;
    this.directTls =
        direct != null && tls != null
            ? new DirectTls(channel.pipeline().context(tls), this::onOthersWriting)
            : null;
    this.channel = channel;
    this.address = remote == null ? "" : requireNonNullElse(remote.hostAddress(), "");
  }

  @Override
  public final String address() {
    return address;
  }

  /** Writes what goes ahead of a piece of that size, in at most {@link #MAX_HEADER_BYTES}. */
  abstract void writeHeader(ByteBuf out, int size, boolean first, boolean last);

  @Override
  public final void write(byte[] messages, IntConsumer onTaken) {
    if (direct != null
        && queuedPieces == 0
        && messages.length <= DirectWrites.MAX_BYTES
        && !othersAreWriting()) {
      ByteBuf bytes = DirectWrites.scratch();
      writeHeader(bytes, messages.length, true, true);
      bytes.writeBytes(messages);
      bytes = directTls == null ? bytes : directTls.encrypt(bytes);
      DirectWrites.send(direct, bytes);
      if (bytes.isReadable()) {
        queue(
            directTls == null ? writer : directTls.handler,
            writer.alloc().directBuffer(bytes.readableBytes()).writeBytes(bytes),
            messages.length,
            onTaken);
      } else {
        onTaken.accept(messages.length);
      }
      return;
    }
    for (int from = 0; from < messages.length; from += PIECE_BYTES) {
      int size = Math.min(PIECE_BYTES, messages.length - from);
      ByteBuf piece = writer.alloc().directBuffer(MAX_HEADER_BYTES + size);
      writeHeader(piece, size, from == 0, from + size == messages.length);
      queue(writer, piece.writeBytes(messages, from, size), size, onTaken);
    }
  }

  /** Says that Vert.x may have written to the channel, as it does for an upgrade or a ping. */
  final void onOthersWriting() {
    othersMayBeWriting = true;
  }

  private boolean othersAreWriting() {
    if (othersMayBeWriting) {
      ChannelOutboundBuffer waiting = channel.channel().unsafe().outboundBuffer();
      othersMayBeWriting = waiting == null || waiting.totalPendingWriteBytes() > 0;
    }
    return othersMayBeWriting;
  }

  private void queue(ChannelHandlerContext to, ByteBuf piece, int size, IntConsumer onTaken) {
    queuedPieces++;
    closeOnFailure(
        to.writeAndFlush(piece)
            .addListener(
                done -> {
                  if (done.isSuccess()) {
                    queuedPieces--;
                    onTaken.accept(size);
                  }
                }));
  }

  @Override
  public final void setReading(boolean reading) {
    if (direct != null && !reading) {
      // A decoder may ask for one more read, and only Netty's own reading stops after it.
      DirectReads.divert(direct, null);
    }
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

  /** TLS answers some records by itself, whether or not the client reads. */
  @Override
  public final long queuedBytes() {
    ChannelOutboundBuffer waiting =
        direct == null || (encrypted && othersMayBeWriting)
            ? channel.channel().unsafe().outboundBuffer()
            : null;
    return waiting == null ? 0 : waiting.totalPendingWriteBytes();
  }

  /** Puts a handler ahead of Vert.x. */
  final void intercept(ChannelInboundHandlerAdapter handler) {
    channel.pipeline().addBefore(channel.name(), null, handler);
  }

  /** See {@link DirectReads}. Some bytes may still come through the pipeline, in their order. */
  final void readDirectly(DirectReads.Reader reader) {
    if (direct != null) {
      DirectTls tls = directTls;
      DirectReads.divert(
          direct, tls == null ? reader : (bytes, count) -> tls.decrypt(bytes, count, reader));
    }
  }

  static byte[] bytesOf(ByteBuf buffer) {
    try {
      return ByteBufUtil.getBytes(buffer);
    } finally {
      buffer.release();
    }
  }

  private void shutdownOutput() {
    closeOnFailure(((DuplexChannel) channel.channel()).shutdownOutput());
  }

  @Override
  public final void close() {
    closeOnFailure(channel.close());
  }
}
