package dev.tickgate.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.Frame;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

class DeterminismCheckTest {
  private static final List<Frame> FRAMES =
      DeterminismCheck.randomFrames(
          2,
          100,
          1,
          (slot, random) -> random.nextBoolean() ? new byte[] {(byte) random.nextInt()} : null);

  private static Simulation game(long initialState, ToLongFunction<Frame> change) {
    return new Simulation() {
      private long state = initialState;

      @Override
      public void step(Frame frame) {
        state = 31 * state + change.applyAsLong(frame);
      }

      @Override
      public long stateHash() {
        return state;
      }
    };
  }

  @Test
  void passesAGameThatDependsOnlyOnItsFrames() {
    assertThat(DeterminismCheck.run(() -> game(0, Frame::hashCode), FRAMES)).isEmpty();
  }

  @Test
  void passesAGameThatDecodesItsCommandsInPlace() {
    assertThat(
            DeterminismCheck.run(
                () ->
                    game(
                        0,
                        frame ->
                            frame.inputs().stream().mapToLong(input -> ++input.payload()[0]).sum()),
                FRAMES))
        .isEmpty();
  }

  @Test
  void namesTheFirstFrameThatDiffers() {
    AtomicLong shared = new AtomicLong();

    assertThat(
            DeterminismCheck.run(
                () -> game(0, frame -> frame.seq() >= 42 ? shared.incrementAndGet() : 0), FRAMES))
        .contains(new DeterminismCheck.Divergence(42, 1, 59));
  }

  @Test
  void noticesADifferenceBeforeTheFirstFrame() {
    AtomicLong shared = new AtomicLong();

    assertThat(DeterminismCheck.run(() -> game(shared.incrementAndGet(), frame -> 0), FRAMES))
        .contains(new DeterminismCheck.Divergence(-1, 1, 2));
  }

  @Test
  void madeUpFramesLookLikeAMatch() {
    assertThat(FRAMES.get(0).entries())
        .filteredOn(entry -> entry.kind() == Entry.JOINED)
        .extracting(Entry::slot)
        .containsExactly(0, 1);
    assertThat(FRAMES.stream().mapToInt(frame -> frame.inputs().size()).sum()).isBetween(70, 130);
  }
}
