package dev.tickgate.gateway;

import dev.tickgate.protocol.wire.Decoder;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.MessageSplitter;
import dev.tickgate.protocol.wire.Wire;
import dev.tickgate.protocol.wire.WireReader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns one connection's bytes into messages, and holds the one that has not all come. */
final class MessageAssembler {
  /** Takes the messages. */
  interface Receiver {
    /** Returns false once it wants no more. */
    boolean isListening();

    void onMessage(Message message, int wireBytes);

    void onInput(InputView input, int wireBytes);
  }

  // Only a part of a message is worth keeping a splitter for.
  private @Nullable MessageSplitter unfinished;

  /**
   * Keeps no reference to the array. Throws {@link WireException} for bytes that are no message.
   *
   * @param input a view to read with
   */
  void append(byte[] bytes, int count, InputView input, Receiver receiver) {
    int at = 0;
    // Nearly all messages come whole, and are so short that their length is one byte.
    while (unfinished == null
        && at < count
        && bytes[at] >= 0
        && bytes[at] < count - at
        && receiver.isListening()) {
      int from = at + 1;
      at = from + bytes[at];
      deliver(bytes, from, at, input, receiver);
    }
    if (at < count) {
      split(Arrays.copyOfRange(bytes, at, count), input, receiver);
    }
  }

  private void split(byte[] bytes, InputView input, Receiver receiver) {
    MessageSplitter splitter =
        unfinished == null ? new MessageSplitter(Wire.MAX_CLIENT_MESSAGE_BYTES) : unfinished;
    discard();
    splitter.append(bytes);
    WireReader next;
    while (receiver.isListening() && (next = splitter.next()) != null) {
      byte[] body = next.rest();
      deliver(body, 0, body.length, input, receiver);
    }
    if (splitter.buffered() > 0 && receiver.isListening()) {
      unfinished = splitter;
    }
  }

  private static void deliver(byte[] bytes, int from, int end, InputView input, Receiver receiver) {
    if (input.read(bytes, from, end)) {
      receiver.onInput(input, end - from);
    } else {
      receiver.onMessage(Decoder.fromClient(new WireReader(bytes, from, end)), end - from);
    }
  }

  boolean isInMessage() {
    return unfinished != null;
  }

  int heldBytes() {
    return unfinished == null ? 0 : unfinished.capacity();
  }

  void discard() {
    unfinished = null;
  }
}
