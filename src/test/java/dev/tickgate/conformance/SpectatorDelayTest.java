package dev.tickgate.conformance;

import static dev.tickgate.sim.HelloBuilder.hello;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.FrameMessage;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Resend;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.SimNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** docs/protocol.md on delayed spectators: every route to a frame. */
class SpectatorDelayTest {
  private static final Duration DELAY = ofSeconds(5);

  private final SimNode node =
      SimNode.withProfile("pacing: fixed, spectatorDelay: 5s, endedMatchHold: 1s, maxPauses: 1");
  private final List<RawClient> seated =
      node.seat("ann", "bob").stream().map(RawClient::play).toList();
  private final RawClient ann = seated.get(0);
  private final RawClient eve = node.join(hello("eve").watching());

  @AfterEach
  void noFrameCameEarly() {
    List<Duration> live = ann.timesOf(FrameMessage.class);
    for (RawClient.Received received : eve.received) {
      if (received.message() instanceof FrameMessage shown && shown.frame().seq() < live.size()) {
        assertThat(received.at().minus(live.get(shown.frame().seq())))
            .isGreaterThanOrEqualTo(DELAY);
        assertThat(shown.frame()).isEqualTo(ann.frames().get(shown.frame().seq()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void streamRunsSmoothlyBehind(int storeMillis) {
    node.store.delayNanos = () -> MILLISECONDS.toNanos(storeMillis);
    node.advance(ofSeconds(12));
    RawClient late = node.join(hello("fay").watching());
    node.advance(ofMillis(8090));

    assertThat(eve.welcome().delayFrames()).isEqualTo(52);
    assertThat(eve.frames())
        .isEqualTo(ann.frames().subList(0, ann.frames().size() - 52))
        .isEqualTo(late.frames());
    assertThat(eve.gapsOver(ofMillis(200))).isEmpty();
  }

  @Test
  void stallOfTheNodeDoesNotShortenTheDelay() {
    node.advance(ofSeconds(2));
    node.freeze(ofSeconds(1));
    node.advance(ofSeconds(10));

    assertThat(eve.frames()).hasSizeGreaterThan(60);
  }

  @Test
  void resendAndResumeStopAtTheDelayedHead() {
    node.advance(ofSeconds(10));
    int head = eve.frames().size();
    eve.send(new Resend(head - 1, 1000));
    RawClient ahead = node.join(hello("fay").watching().fromFrame(head + 1));
    RawClient proving =
        node.join(
            hello("fay").watching().fromFrame(head + 1).tailOf(ann.frames().subList(0, head + 1)));
    node.advance(ofMillis(50));

    assertThat(eve.frameNumbers()).endsWith(head - 1, head - 1);
    assertThat(ahead.assertRefused(ErrorCode.BAD_REQUEST)).contains("only " + head + " frames");
    proving.assertRefused(ErrorCode.HISTORY_DIFFERS);
  }

  @Test
  void desyncWaitsForItsFrameAndPlayersAreNotHeard() {
    node.advance(ofSeconds(1));
    ann.send(new Checksum(9, new byte[] {1})).say("attack now");
    seated.get(1).send(new Checksum(9, new byte[] {2}));
    node.advance(ofSeconds(6));

    List<Message> messages = eve.received.stream().map(RawClient.Received::message).toList();
    assertThat(messages.get(messages.indexOf(eve.last(HashMismatch.class)) - 1))
        .isEqualTo(new FrameMessage(ann.frames().get(9)));
    assertThat(eve.heard()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 20})
  void endComesAsLateAsTheFramesAlsoForALateComer(int seconds) {
    node.advance(ofSeconds(seconds));
    seated.forEach(player -> player.report("red"));
    node.advance(ofSeconds(4));
    RawClient late = node.join(hello("fay").watching().match(ann.match()));
    node.advance(ofMillis(900));
    assertThat(Stream.of(eve, late)).allMatch(watcher -> watcher.all(End.class).isEmpty());

    node.advance(ofMillis(400));
    for (RawClient watcher : List.of(eve, late)) {
      watcher.assertEnded(EndReason.FINISHED);
      assertThat(watcher.frames()).isEqualTo(ann.frames());
    }
    node.advance(ofSeconds(1));
    assertThat(node.store.memory.isEmpty()).isTrue();
  }

  @Test
  void framesSealedAllAtOnceAreStillShownOneByOne() {
    node.advance(ofSeconds(6));
    ann.input(80, "last");
    seated.forEach(player -> player.send(new Leave()));
    node.advance(ofSeconds(5));
    assertThat(eve.frames()).hasSizeLessThan(61);

    node.advance(ofSeconds(3));
    assertThat(eve.story(0)).endsWith("80 last", "80 left");
    eve.assertEnded(EndReason.EVERYONE_LEFT);
  }

  @Test
  void refusalDoesNotTellThatTheMatchHasEnded() {
    node.advance(ofSeconds(1));
    String before = node.join(hello("eve").match(ann.match())).assertRefused(ErrorCode.MATCH_GONE);
    seated.forEach(player -> player.report("red"));

    assertThat(node.join(hello("eve").match(ann.match())).assertRefused(ErrorCode.MATCH_GONE))
        .isEqualTo(before);
  }
}
