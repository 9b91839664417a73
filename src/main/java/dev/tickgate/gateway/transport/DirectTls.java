package dev.tickgate.gateway.transport;

import dev.tickgate.web.Channels;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.FastThreadLocal;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets {@link DirectReads} and {@link DirectWrites} serve a TLS connection whose handshake is done,
 * by calling the engine of its {@link SslHandler}. Only Netty's OpenSSL engine will do: it keeps a
 * part of a record itself, so that handler holds no bytes and can take over at any read.
 */
final class DirectTls {
  private static final Logger LOG = LoggerFactory.getLogger(DirectTls.class);

  // A whole record's text fits.
  private static final int PIECE_BYTES = 32 << 10;

  private record Scratch(ByteBuffer records, ByteBuffer text, byte[] bytes, ByteBuf sealed) {}

  private static final FastThreadLocal<Scratch> SCRATCH =
      new FastThreadLocal<>() {
        @Override
        protected Scratch initialValue() {
          return new Scratch(
              ByteBuffer.allocateDirect(DirectReads.MAX_BYTES),
              ByteBuffer.allocateDirect(PIECE_BYTES),
              new byte[PIECE_BYTES],
              Unpooled.directBuffer(PIECE_BYTES, PIECE_BYTES));
        }
      };

  /** What is written here is not encrypted again. */
  final ChannelHandlerContext handler;

  private final SSLEngine engine;

  /** {@code onNettyWriting} is told when the handler may have written to the channel by itself. */
  DirectTls(ChannelHandlerContext handler, Runnable onNettyWriting) {

    this.handler = handler;
    this.engine = ((SslHandler) handler.handler()).engine();
    handler
        .pipeline()
        .addFirst(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext next, Object records) {
                next.fireChannelRead(records);
                onNettyWriting.run();
              }
            });
  }

  static boolean canServe(SslHandler handler) {
    return handler.engine() instanceof ReferenceCountedOpenSslEngine
        && handler.handshakeFuture().isSuccess();
  }

  /** Gives the records in a buffer that is good until the next call, or closes and gives none. */
  ByteBuf encrypt(ByteBuf text) {
    ByteBuf sealed = SCRATCH.get().sealed().clear();
    ByteBuffer from = text.internalNioBuffer(0, text.writerIndex());
    ByteBuffer to = sealed.internalNioBuffer(0, PIECE_BYTES);
    try {
      // The answer to a key update leaves first, and may take a call of its own.
      int produced;
      do {
        produced = engine.wrap(from, to).bytesProduced();
      } while (from.hasRemaining() && produced > 0);
      if (from.hasRemaining()) {
        throw new SSLException("the engine is closed");
      }
      sealed.writerIndex(to.position());
    } catch (SSLException e) {
      close(e.toString());
    }
    return sealed;
  }

  void decrypt(byte[] bytes, int count, DirectReads.Reader reader) {
    Scratch scratch = SCRATCH.get();
    ByteBuffer records = scratch.records().clear().put(bytes, 0, count).flip();
    try {
      SSLEngineResult result;
      do {
        result = engine.unwrap(records, scratch.text().clear());
        if (result.bytesProduced() > 0) {
          scratch.text().get(0, scratch.bytes(), 0, result.bytesProduced());
          reader.onBytes(scratch.bytes(), result.bytesProduced());
        }
      } while (result.getStatus() == SSLEngineResult.Status.BUFFER_OVERFLOW
          ? result.bytesProduced() > 0
          : records.hasRemaining() && result.bytesConsumed() + result.bytesProduced() > 0);
      if (records.hasRemaining() || engine.isInboundDone()) {
        close("it was ended");
      } else if (result.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NEED_WRAP) {
        // Only an alert is written in answer to a read. The engine would throw once that is taken.
        close("a record was bad");
      }
    } catch (SSLException e) {
      close(e.toString());
    }
  }

  private void close(String because) {
    LOG.debug("Closing a TLS connection: {}", because);
    // At once. From the pipeline's end, Vert.x would wait for a WebSocket's close frame.
    Channels.close(handler);
  }
}
