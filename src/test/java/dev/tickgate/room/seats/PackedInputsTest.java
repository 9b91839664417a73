package dev.tickgate.room.seats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.Input;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedInputsTest {
  private final PackedInputs queue = new PackedInputs();
  private final InputView view = new InputView();

  @Test
  void givesBackWhatItTookInOrderAndCountsIt() {
    Random random = new Random(1);
    Deque<Input> expected = new ArrayDeque<>();
    for (int seq = 0; seq < 5000; seq++) {
      byte[] payload = new byte[random.nextInt(random.nextInt(50) == 0 ? 5000 : 20)];
      random.nextBytes(payload);
      expected.add(new Input(seq, Collections.nCopies(1 + random.nextInt(3), payload)));
      queue.add(InputView.of(expected.getLast()));
      assertThat(queue.heapBytes())
          .isGreaterThan(expected.stream().mapToInt(Input::payloadBytes).sum());

      for (int taken = random.nextInt(3); taken > 0 && queue.peek(view); taken--) {
        queue.removeFirst();
        assertThat(Encoder.encode(view.toInput()))
            .isEqualTo(Encoder.encode(expected.removeFirst()));
      }
      assertThat(queue.toList())
          .extracting(Input::seq)
          .isEqualTo(expected.stream().map(Input::seq).toList());
    }
  }

  @Test
  void queueThatNeverEmptiesShrinksAfterABurst() {
    queue.add(InputView.of(new Input(0, List.of(new byte[10_000]))));
    for (int seq = 1; seq < 1000; seq++) {
      queue.add(InputView.of(new Input(seq, List.of(new byte[16]))));
      queue.removeFirst();
    }

    assertThat(queue.heapBytes()).isBetween(16, 256);
  }
}
