package dev.tickgate.jmh;

import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Decoder;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.FrameMessage;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.MessageSplitter;
import dev.tickgate.protocol.wire.Wire;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The two messages of steady play: an input of 16 bytes, and a frame with eight of them. */
@State(Scope.Thread)
public class CodecBenchmark {
  private final byte[] input = Encoder.encode(new Input(54_000, List.of(new byte[16])));
  private final Message frame =
      new FrameMessage(
          new Frame(
              54_000,
              IntStream.range(0, 8).mapToObj(slot -> Entry.input(slot, new byte[16])).toList()));
  private final byte[] frameBytes = Encoder.encode(frame);
  private final MessageSplitter splitter = new MessageSplitter(Wire.MAX_CLIENT_MESSAGE_BYTES);

  @Benchmark
  public Message decodeInput() {
    splitter.append(input);
    return Decoder.fromClient(splitter.next());
  }

  @Benchmark
  public byte[] encodeFrame() {
    return Encoder.encode(frame);
  }

  @Benchmark
  public Message decodeFrame() {
    splitter.append(frameBytes);
    return Decoder.fromServer(splitter.next());
  }
}
