package dev.tickgate.conformance;

import static dev.tickgate.sim.HelloBuilder.hello;
import static dev.tickgate.sim.RawClient.inputOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.SimNode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** docs/protocol.md, "Inputs". Frame n is sealed at n times 100 ms. */
class InputsTest {
  private final SimNode node =
      SimNode.withProfile("pacing: fixed, lateInputWindow: 2s, maxInputBytes: 10");
  private final List<RawClient> seated = node.seat("ann", "bob");
  private final RawClient ann = seated.get(0).play();
  private final RawClient bob = seated.get(1).input(0);

  private List<String> bobsEntries() {
    return ann.story(1).subList(1, ann.story(1).size());
  }

  @Test
  void frameZeroSeatsEveryoneBeforeTheirPayloads() {
    assertThat(ann.story(0)).containsExactly("0 joined ann", "0 0");
    assertThat(ann.story(1)).containsExactly("0 joined bob");
  }

  @Test
  void payloadsLandInTheirFrameInTheOrderSent() {
    bob.input(2, "a", "", "b").input(3).input(5, "c");
    node.advance(ofSeconds(1));

    assertThat(bobsEntries()).containsExactly("2 a", "2 ", "2 b", "5 c");
    assertThat(bob.frames()).isEqualTo(ann.frames());
  }

  @Test
  void numberThatDoesNotRiseIsADuplicate() {
    bob.input(3, "a").input(3, "b").input(2, "c").input(5).input(4, "d");
    node.advance(ofSeconds(1));

    assertThat(bobsEntries()).containsExactly("3 a");
  }

  @Test
  void lateInputIsKeptToTheEndOfTheWindowAndNoLonger() {
    node.advance(ofMillis(2450));
    bob.input(4, "dropped").input(5, "kept", "whole");
    node.advance(ofSeconds(1));

    assertThat(bobsEntries()).containsExactly("25 late 5 kept", "25 late 5 whole");
    assertThat(node.meter("tickgate.inputs.late")).isEqualTo(1);
    assertThat(node.meter("tickgate.inputs.dropped")).isEqualTo(1);
  }

  @Test
  void frameTakesEightInputsAndCountsNeitherDroppedNorEmptyOnes() {
    node.advance(ofMillis(2450));
    IntStream.rangeClosed(1, 16)
        .forEach(seq -> bob.send(seq == 7 ? inputOf(seq) : inputOf(seq, "x")));
    node.advance(ofSeconds(1));

    assertThat(bobsEntries())
        .containsExactly(
            "25 late 5 x",
            "25 late 6 x",
            "25 late 8 x",
            "25 late 9 x",
            "25 late 10 x",
            "25 late 11 x",
            "25 late 12 x",
            "25 late 13 x",
            "26 late 14 x",
            "26 late 15 x",
            "26 late 16 x");
  }

  @Test
  void resumeForgetsWhatIsInNoFrameAndTakesThoseNumbersAgain() {
    bob.input(1, "sealed").input(2).input(8, "forgotten");
    node.advance(ofMillis(450));

    RawClient again = node.join(hello("bob").match(bob.match()).fromFrame(5));
    again.input(1, "duplicate").input(2, "reused").input(7, "new");
    node.advance(ofSeconds(1));

    assertThat(again.welcome().nextInput()).isEqualTo(2);
    assertThat(bobsEntries()).containsExactly("1 sealed", "5 late 2 reused", "7 new");
  }

  @Test
  void nothingFromAReplacedConnectionCounts() {
    bob.pipe.stall(ofMillis(50), true, true);
    bob.send(inputOf(3, "stale"), new Leave());

    node.join(hello("bob"));
    node.advance(ofSeconds(1));

    assertThat(bobsEntries()).isEmpty();
  }

  @Test
  void inputMayLeadTheOpenFrameByMaxInputLeadAndNoMore() {
    assertThat(bob.input(21).closed).isFalse();

    assertThat(bob.input(22).assertRefused(ErrorCode.BAD_REQUEST)).contains("maxInputLead");
    ann.input(Integer.MAX_VALUE).assertRefused(ErrorCode.BAD_REQUEST);
  }

  @Test
  void payloadsMayTogetherHaveMaxInputBytes() {
    assertThat(bob.input(1, "12345", "67890").closed).isFalse();

    assertThat(bob.input(2, "12345", "678901").assertRefused(ErrorCode.TOO_LARGE))
        .contains("maxInputBytes");
    node.advance(ofSeconds(1));
    assertThat(bobsEntries()).containsExactly("1 12345", "1 67890", "1 disconnected");
  }

  @Test
  void inputBeforeStartOrFromASpectatorIsRefused() {
    node.join(hello("cat").room("other")).input(0).assertRefused(ErrorCode.BAD_REQUEST);
    node.join(hello("eve").watching()).input(1).assertRefused(ErrorCode.BAD_REQUEST);
  }
}
