package dev.tickgate.room.seats;

import dev.tickgate.protocol.wire.Decoder;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.WireReader;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * A queue of inputs as their bytes, back to back. As objects, each would be three that a collection
 * has to copy, and three cache misses when its frame is sealed.
 */
final class PackedInputs {
  private static final VarHandle SIZE =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final byte[] NONE = new byte[0];
  private static final int USUAL_BYTES = 256;

  private byte[] buffer = NONE;
  private int start;
  private int end;

  boolean isEmpty() {
    return start == end;
  }

  /** An empty queue has let go of all but a small buffer, which counts as part of its seat. */
  int heapBytes() {
    return isEmpty() ? 0 : buffer.length;
  }

  void add(InputView input) {
    int size = Integer.BYTES + input.size();
    if (end + size > buffer.length) {
      compact(end - start + size);
    }
    SIZE.set(buffer, end, input.size());
    input.copyTo(buffer, end + Integer.BYTES);
    end += size;
  }

  /**
   * Points a view at the oldest input, until the next {@link #add}. Returns false if there is none.
   */
  boolean peek(InputView view) {
    return !isEmpty() && view.read(buffer, start + Integer.BYTES, after(start));
  }

  void removeFirst() {
    start = after(start);
    if (isEmpty()) {
      clear();
    }
  }

  void clear() {
    start = 0;
    end = 0;
    if (buffer.length > USUAL_BYTES) {
      buffer = NONE;
    }
  }

  List<Input> toList() {
    List<Input> inputs = new ArrayList<>();
    for (int at = start; at < end; at = after(at)) {
      inputs.add((Input) Decoder.fromClient(new WireReader(buffer, at + Integer.BYTES, after(at))));
    }
    return inputs;
  }

  private int after(int at) {
    return at + Integer.BYTES + (int) SIZE.get(buffer, at);
  }

  private void compact(int needed) {
    // Little is kept spare, as the seat answers for all of it when memory is short.
    int wanted = needed + needed / 8;
    boolean fits =
        wanted <= buffer.length && buffer.length <= Math.max(USUAL_BYTES, needed + needed / 2);
    byte[] next = fits ? buffer : new byte[wanted];
    System.arraycopy(buffer, start, next, 0, end - start);
    buffer = next;
    end -= start;
    start = 0;
  }
}
