package dev.tickgate.gateway;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.bus.Loop;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One connection's unsent bytes. All that a turn of the loop adds goes out in one write. */
public final class SendBuffer {
  // Frames are added only while fewer bytes than this wait, so a slow reader costs no more memory.
  private static final int WINDOW_BYTES = 64 << 10;
  private static final int MAX_BYTES_BEYOND_WINDOW = 256 << 10;

  private final Socket socket;
  private final Loop loop;
  private final Runnable needsTurn;
  private final IntConsumer onTaken = this::onTaken;
  private final List<byte[]> rest = new ArrayList<>(0);
  // Most turns bring one frame and nothing else, and then the list is not touched.
  private byte @Nullable [] first;
  private int queuedBytes;
  private int unsentBytes;
  private int bytesBeyondWindow;
  private long progressNanos;
  private boolean finishing;

  /** {@code needsTurn} asks for a call of {@link #flush} soon. */
  SendBuffer(Socket socket, Loop loop, Runnable needsTurn) {
    this.socket = socket;
    this.loop = loop;
    this.needsTurn = needsTurn;
  }

  int unsentBytes() {
    return unsentBytes;
  }

  public boolean hasRoom() {
    return unsentBytes < WINDOW_BYTES;
  }

  /**
   * Returns whether messages that cannot wait, such as PONG, have piled up behind a full window.
   */
  boolean isOverrun() {
    return bytesBeyondWindow > MAX_BYTES_BEYOND_WINDOW;
  }

  /** Returns since when the network has taken none of the waiting bytes. */
  public long stuckSinceNanos() {
    return unsentBytes == 0 ? NEVER : progressNanos;
  }

  public void add(Message message) {
    add(Encoder.encode(message));
  }

  public void add(byte[] messages) {
    if (unsentBytes == 0) {
      progressNanos = loop.nowNanos();
    }
    bytesBeyondWindow = hasRoom() ? 0 : bytesBeyondWindow + messages.length;
    if (first == null) {
      first = messages;
    } else {
      rest.add(messages);
    }
    queuedBytes += messages.length;
    unsentBytes += messages.length;
    needsTurn.run();
  }

  /** Ends the sending side once all is sent. */
  void finish() {
    finishing = true;
    needsTurn.run();
  }

  void flush() {
    if (first != null) {
      byte[] bytes = first.length == queuedBytes ? first : concatenate(first);
      first = null;
      queuedBytes = 0;
      socket.write(bytes, onTaken);
    }
    if (finishing && unsentBytes == 0) {
      finishing = false;
      socket.finish();
    }
  }

  private byte[] concatenate(byte[] head) {
    WireWriter all = new WireWriter(queuedBytes).raw(head);
    for (int i = 0; i < rest.size(); i++) {
      all.raw(rest.get(i));
    }
    rest.clear();
    return all.toBytes();
  }

  private void onTaken(int count) {
    boolean wasFull = !hasRoom();
    unsentBytes -= count;
    if (unsentBytes > 0) {
      progressNanos = loop.nowNanos();
    }
    if (finishing || (wasFull && hasRoom())) {
      needsTurn.run();
    }
  }
}
