package dev.tickgate.room.seats;

import dev.tickgate.protocol.wire.FrameWriter;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.room.RoomStats;
import java.util.List;

/**
 * One seat's inputs that are in no frame yet. Numbers rise and lie between the late window and the
 * lead, which bounds the queue.
 */
public final class InputQueue {
  private static final int MAX_INPUTS_PER_FRAME = 8;

  private final int slot;
  private final int lateWindow;
  private final RoomStats stats;
  private final PackedInputs waiting = new PackedInputs();
  private int lastSeq;
  private int nextInput;
  private int lateCount;
  private int droppedCount;

  InputQueue(int slot, int lateWindow, int nextInput, RoomStats stats) {
    this.slot = slot;
    this.lateWindow = lateWindow;
    this.nextInput = nextInput;
    this.lastSeq = nextInput - 1;
    this.stats = stats;
  }

  /** Returns false for a duplicate. */
  boolean offer(InputView input, int openFrame) {
    if (input.seq() <= lastSeq) {
      return false;
    }
    lastSeq = input.seq();
    if (input.payloadCount() > 0) {
      if (isTooLate(input, openFrame)) {
        drop();
      } else {
        waiting.add(input);
      }
    }
    return true;
  }

  /** {@code input} is a view to read with. */
  void takeInto(FrameWriter entries, int frame, InputView input) {
    int taken = 0;
    while (taken < MAX_INPUTS_PER_FRAME && waiting.peek(input) && input.seq() <= frame) {
      waiting.removeFirst();
      if (isTooLate(input, frame)) {
        drop();
        continue;
      }
      boolean late = input.seq() < frame;
      if (late) {
        lateCount++;
        stats.lateInput();
      }
      entries.add(slot, input, late);
      nextInput = input.seq() + 1;
      taken++;
    }
  }

  /** Goes back to what the frames hold; a resuming client sends the rest again. */
  public void forgetUnsealed() {
    waiting.clear();

    lastSeq = nextInput - 1;
  }

  public boolean covers(int frame) {
    return lastSeq >= frame;
  }

  public int heapBytes() {
    return waiting.heapBytes();
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  List<Input> waiting() {
    return waiting.toList();
  }

  /** Returns one more than the number of the last input that has payloads in a frame. */
  public int nextInput() {
    return nextInput;
  }

  public int lateCount() {
    return lateCount;
  }

  public int droppedCount() {
    return droppedCount;
  }

  private void drop() {
    droppedCount++;
    stats.droppedInput();
  }

  private boolean isTooLate(InputView input, int frame) {
    return input.seq() < frame - lateWindow;
  }
}
