package dev.tickgate.protocol.wire;

import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.wire.Message.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Jazzer's target: any bytes either decode to messages that survive a round trip, or are refused.
 */
public final class DecoderFuzzer {
  private DecoderFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    check(data, Decoder::fromClient);
    check(data, Decoder::fromServer);
    checkView(data);
  }

  /** A view must make of an INPUT what the decoder does, errors included. */
  static void checkView(byte[] fields) {
    byte[] body = new WireWriter().u8(Wire.INPUT).raw(fields).toBytes();
    InputView view = new InputView();
    String decoded =
        outcomeOf(
            () -> {
              Input input = (Input) Decoder.fromClient(new WireReader(body));
              return Encoder.frame(
                  input.payloadBytes(),
                  input.payloads().stream()
                      .map(payload -> Entry.lateInput(1, input.seq(), payload))
                      .toList());
            });
    String viewed =
        outcomeOf(
            () -> {
              view.read(body, 0, body.length);
              FrameWriter frame = new FrameWriter();
              frame.add(1, view, true);
              return frame.finish(view.payloadBytes());
            });
    if (!decoded.equals(viewed)) {
      throw new AssertionError("decoded as " + decoded + ", but viewed as " + viewed);
    }
  }

  private static String outcomeOf(Supplier<byte[]> attempt) {
    try {
      return Arrays.toString(attempt.get());
    } catch (WireException refused) {
      return refused.getMessage();
    }
  }

  static List<Message> decodeAll(
      byte[] data, int chunkSize, Function<WireReader, Message> decoder) {
    MessageSplitter splitter = new MessageSplitter(Wire.MAX_CLIENT_MESSAGE_BYTES);
    List<Message> messages = new ArrayList<>();
    for (int from = 0; from < data.length; from += chunkSize) {
      splitter.append(Arrays.copyOfRange(data, from, Math.min(data.length, from + chunkSize)));
      Stream.generate(splitter::next)
          .takeWhile(Objects::nonNull)
          .map(decoder)
          .forEach(messages::add);
    }
    return messages;
  }

  private static void check(byte[] data, Function<WireReader, Message> decoder) {
    List<Message> messages;
    try {
      messages = decodeAll(data, 1 + data.length % 61, decoder);
    } catch (WireException refused) {
      return;
    }
    for (Message message : messages) {
      byte[] bytes = Encoder.encode(message);
      if (!Arrays.equals(bytes, Encoder.encode(decodeAll(bytes, bytes.length, decoder).get(0)))) {
        throw new AssertionError("changed in a round trip: " + message);
      }
    }
  }
}
