package dev.tickgate.conformance;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Message.Resend;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.SimNode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** docs/protocol.md on RESEND. */
class ResendTest {
  private final SimNode node = SimNode.withProfile("");
  private final List<RawClient> seated = node.seat("ann", "bob");
  private final RawClient ann = seated.get(0).play(seq -> "x".repeat(1000));
  private final RawClient bob = seated.get(1).play();

  private List<Frame> resent(Resend... requests) {
    int before = bob.frames().size();
    bob.send(requests);
    node.advance(ofMillis(50));
    return bob.frames().subList(before, bob.frames().size());
  }

  @BeforeEach
  void playFiveHundredFrames() {
    node.advance(ofMillis(49_900));
  }

  @Test
  void sendsTheSameFramesAgainInOrder() {
    assertThat(resent(new Resend(3, 200))).isEqualTo(ann.frames().subList(3, 203));
  }

  @Test
  void stopsAtTheHead() {
    assertThat(resent(new Resend(490, Integer.MAX_VALUE)))
        .isEqualTo(ann.frames().subList(490, 500));
  }

  @ParameterizedTest
  @CsvSource({"500, 10", "2147483647, 2147483647", "3, 0"})
  void askingForNothingGetsNothing(int from, int count) {
    assertThat(resent(new Resend(from, count))).isEmpty();
    assertThat(bob.closed).isFalse();
  }

  @Test
  void replacesOneThatIsNotFinished() {
    bob.send(new Resend(0, 500));
    node.advance(ofMillis(3));

    assertThat(resent(new Resend(0, 2))).extracting(Frame::seq).containsExactly(0, 1);
    assertThat(bob.frames().size()).isLessThan(700);
  }

  @Test
  void liveFramesGoOnWithoutAGap() {
    bob.send(new Resend(0, 400));
    node.advance(ofSeconds(1));

    assertThat(bob.frameNumbers().stream().filter(seq -> seq >= 400))
        .isEqualTo(IntStream.range(400, 510).boxed().toList());
  }
}
