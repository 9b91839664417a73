package dev.tickgate.gateway.transport;

import static io.netty.buffer.Unpooled.wrappedBuffer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.gateway.PlainClient;
import dev.tickgate.protocol.wire.WireWriter;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ShortFrameDecoderTest {
  private static final int CONTINUATION = 0;
  private static final int BINARY = 2;
  private static final int CLOSE = 8;
  private static final int PING = 9;

  private final Random random = new Random(1);
  private final List<String> heard = new ArrayList<>();
  private final List<String> said = new ArrayList<>();
  private int plainCount;
  private final ShortFrameDecoder plain =
      new ShortFrameDecoder(
          (bytes, count) -> {
            plainCount++;
            heard.add(HexFormat.of().formatHex(bytes, 0, count));
          });
  private final EmbeddedChannel channel =
      new EmbeddedChannel(
          plain,
          new WebSocket13FrameDecoder(
              WebSocketDecoderConfig.newBuilder().closeOnProtocolViolation(false).build()),
          new SimpleChannelInboundHandler<WebSocketFrame>() {
            @Override
            protected void channelRead0(ChannelHandlerContext next, WebSocketFrame frame) {
              plain.onDecoded(frame);
              heard.add(ByteBufUtil.hexDump(frame.content()));
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext next, Throwable failure) {
              heard.add("failure");
            }
          });

  @Test
  void everyFrameArrivesOnceAndInOrderHoweverTheStreamIsCutAndRead() {
    int[] lengths = {0, 1, 22, 22, 22, 125, 126, 65_535, 65_536};
    for (int round = 0; round < 300; round++) {
      ByteArrayOutputStream stream = new ByteArrayOutputStream();
      for (int message = 0; message < 3; message++) {
        boolean whole = random.nextInt(4) > 0;
        stream.writeBytes(frame(BINARY, whole, lengths[random.nextInt(lengths.length)]));
        if (random.nextInt(4) == 0) {
          stream.writeBytes(frame(PING, true, random.nextInt(9)));
        }
        if (!whole) {
          stream.writeBytes(frame(CONTINUATION, true, random.nextInt(30)));
        }
      }
      readInPieces(stream.toByteArray());
      int before = plainCount;
      read(frame(BINARY, true, 22));

      assertThat(plainCount)
          .as("between messages, the decoder is spared again")
          .isEqualTo(before + 1);
    }
    assertThat(heard).isEqualTo(said);
  }

  @Test
  void bytesThatTheDecoderHadBeforehandMisleadNobody() {
    byte[] inner = frame(BINARY, true, 22);
    byte[] header = PlainClient.frameHeader(BINARY, true, inner.length);
    channel.pipeline().context(plain).fireChannelRead(wrappedBuffer(header));

    read(inner);
    read(header);
    read(inner);

    assertThat(heard).hasSize(2).containsOnly(HexFormat.of().formatHex(inner));
  }

  @Test
  void payloadThatLooksLikeAFrameIsNotTakenForOne() {
    greet();
    byte[] inner = frame(BINARY, true, 22);

    read(PlainClient.frameHeader(BINARY, true, inner.length));
    read(inner);

    assertThat(heard).containsExactly(HexFormat.of().formatHex(inner));
  }

  @Test
  void newMessageAmidFragmentsIsAFailure() {
    greet();
    read(frame(BINARY, false, 3));
    read(frame(PING, true, 3));
    read(frame(BINARY, true, 3));

    assertThat(heard).containsExactly(said.get(0), said.get(1), "failure");
  }

  @Test
  void unmaskedFrameIsAFailure() {
    greet();
    read(new byte[] {(byte) 0x82, 1, 0, 0, 0, 0, 0});

    assertThat(heard).containsExactly("failure");
  }

  @Test
  void nothingCountsAfterAClose() {
    greet();
    read(frame(CLOSE, true, 0));
    read(frame(BINARY, true, 3));

    assertThat(heard).containsExactly("");
  }

  /** The first message always goes through the decoder. */
  private void greet() {
    read(frame(BINARY, true, 1));
    said.clear();
    heard.clear();
  }

  private void read(byte[] bytes) {
    plain.onBytes(Arrays.copyOf(bytes, bytes.length + 9), bytes.length);
  }

  private void readInPieces(byte[] stream) {
    for (int from = 0; from < stream.length; ) {
      int size =
          Math.min(stream.length - from, 1 + random.nextInt(random.nextBoolean() ? 40 : 40_000));
      if (random.nextInt(4) == 0) {
        channel.writeInbound(wrappedBuffer(stream, from, size));
      } else {
        read(Arrays.copyOfRange(stream, from, from + size));
      }
      from += size;
    }
  }

  private byte[] frame(int opcode, boolean last, int length) {
    byte[] header = PlainClient.frameHeader(opcode, last, length);
    int mask = header.length - 4;
    ByteBuffer.wrap(header).putInt(mask, random.nextInt());
    byte[] payload = new byte[length];
    random.nextBytes(payload);
    said.add(HexFormat.of().formatHex(payload));
    for (int i = 0; i < length; i++) {
      payload[i] ^= header[mask + i % 4];
    }
    return new WireWriter().raw(header).raw(payload).toBytes();
  }
}
