package dev.tickgate.gateway.transport;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Unmasks what nearly all WebSocket traffic is: a short binary message in one frame, read whole.
 * All else goes to Netty's decoder, right behind this handler, and so does everything after it
 * until that decoder is between messages again.
 */
final class ShortFrameDecoder extends ChannelInboundHandlerAdapter implements DirectReads.Reader {
  private static final byte FINAL_BINARY = (byte) 0x82;
  private static final int MASK_BIT = 0x80;
  private static final int MASK_BYTES = 4;
  private static final int SHORT_HEADER_BYTES = 2 + MASK_BYTES;
  private static final int MAX_SHORT_LENGTH = 125;

  private final DirectReads.Reader onMessage;
  private @Nullable ChannelHandlerContext toDecoder;
  private long undecodedBytes;
  // The decoder may already hold bytes of a client that did not wait for the upgrade.
  private boolean betweenMessages;
  private boolean givenUp;
  private Runnable onHeld = () -> {};
  private @Nullable IntConsumer discard;

  ShortFrameDecoder(DirectReads.Reader onMessage) {
    this.onMessage = onMessage;
  }

  /** Calls back when the decoder is left with part of a frame. */
  void onHeld(Runnable listener) {
    onHeld = listener;
  }

  long undecodedBytes() {
    return discard == null ? Math.max(0, undecodedBytes) : 0;
  }

  /** From now on only reports how many bytes come. */
  void discardAll(IntConsumer onDiscarded) {
    discard = onDiscarded;
    givenUp = true;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext own) {
    toDecoder = own;
  }

  @Override
  public void onBytes(byte[] bytes, int count) {
    int at = 0;
    int length;
    while (undecodedBytes == 0
        && betweenMessages
        && !givenUp
        && (length = plainLength(bytes, at, count - at)) > 0) {
      unmask(bytes, at, length);
      at += SHORT_HEADER_BYTES + length;
      onMessage.onBytes(bytes, length);
    }
    if (at < count) {
      ChannelHandlerContext next = requireNonNull(toDecoder);
      channelRead(next, next.alloc().directBuffer(count - at).writeBytes(bytes, at, count - at));
      next.fireChannelReadComplete();
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext next, Object bytes) {
    int size = ((ByteBuf) bytes).readableBytes();
    if (discard != null) {
      ((ByteBuf) bytes).release();
      discard.accept(size);
      return;
    }
    undecodedBytes += size;
    next.fireChannelRead(bytes);
    if (undecodedBytes > 0) {
      onHeld.run();
    }
  }

  /** The decoder takes only the shortest form of a length, so a frame's size follows from it. */
  void onDecoded(WebSocketFrame frame) {
    int length = frame.content().readableBytes();
    int lengthBytes = length <= MAX_SHORT_LENGTH ? 0 : length <= 0xffff ? 2 : 8;
    undecodedBytes -= SHORT_HEADER_BYTES + lengthBytes + length;
    if (frame instanceof CloseWebSocketFrame || undecodedBytes < 0) {
      givenUp = true;
    } else if (!(frame instanceof PingWebSocketFrame || frame instanceof PongWebSocketFrame)) {
      betweenMessages = frame.isFinalFragment();
    }
  }

  /** Returns the length of the next frame's payload if that frame is plain, or else 0. */
  private static int plainLength(byte[] bytes, int at, int remaining) {
    if (remaining < SHORT_HEADER_BYTES || bytes[at] != FINAL_BINARY) {
      return 0;
    }
    int length = (bytes[at + 1] & 0xff) ^ MASK_BIT;
    return length <= Math.min(MAX_SHORT_LENGTH, remaining - SHORT_HEADER_BYTES) ? length : 0;
  }

  /** Moves the payload of the frame at that place to the start of the array. */
  private static void unmask(byte[] bytes, int at, int length) {
    int mask = 0;
    for (int i = 0; i < MASK_BYTES; i++) {
      mask |= (bytes[at + 2 + i] & 0xff) << (Byte.SIZE * i);
    }
    for (int i = 0; i < length; i++) {
      bytes[i] =
          (byte) (bytes[at + SHORT_HEADER_BYTES + i] ^ Integer.rotateRight(mask, Byte.SIZE * i));
    }
  }
}
