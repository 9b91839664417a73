package dev.tickgate.conformance;

import static dev.tickgate.sim.HelloBuilder.hello;
import static dev.tickgate.sim.RawClient.inputOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.SimNode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** docs/protocol.md on lost connections and leaving. Frame n is sealed at n times 100 ms. */
class PresenceTest {
  private final SimNode node = SimNode.withProfile("pacing: fixed, reconnectWindow: 2s");
  private final List<RawClient> seated = node.seat("ann", "bob");
  private final RawClient watcher = node.join(hello("eve").watching());
  private final RawClient ann = seated.get(0).input(0);
  private final RawClient bob = seated.get(1).input(0);

  @Test
  void reconnectedIsRecordedOnceThePlayerIsBackAndLoaded() {
    bob.hangUp();
    node.advance(ofMillis(1950));
    RawClient again = node.join(hello("bob"));
    node.advance(ofSeconds(3));
    again.input(0);
    node.advance(ofSeconds(1));

    assertThat(ann.story(1)).containsExactly("0 joined bob", "1 disconnected", "50 reconnected");
  }

  @Test
  void frameHoldsOnlyOneChangeOfPresencePerSeat() {
    bob.hangUp();
    node.join(hello("bob")).input(1).hangUp();
    node.join(hello("bob")).input(1);
    node.advance(ofSeconds(1));

    assertThat(ann.story(1)).containsExactly("0 joined bob", "1 disconnected", "2 reconnected");
  }

  @Test
  void takingOverALiveConnectionRecordsNothing() {
    node.join(hello("bob")).input(1);
    node.advance(ofSeconds(5));

    assertThat(ann.presence(1)).containsExactly("joined bob");
  }

  @Test
  void connectionClosedWithAnErrorKeepsItsSeatForTheWindow() {
    bob.sendBytes(new byte[] {0}).assertRefused(ErrorCode.BAD_MESSAGE);
    node.advance(ofSeconds(3));

    assertThat(ann.story(1)).containsExactly("0 joined bob", "1 disconnected", "20 lost");
  }

  @Test
  void inputsBeforeLeaveAreSealedAndThoseAfterAreNot() {
    bob.send(inputOf(4, "gg"), new Leave(), inputOf(5, "ignored"));
    assertThat(bob.closed).isTrue();
    assertThat(bob.all(Refusal.class)).isEmpty();
    node.advance(ofSeconds(3));

    assertThat(ann.story(1)).containsExactly("0 joined bob", "4 gg", "4 left");
  }

  @Test
  void lastLeaveSealsWhatRemainsAtOnceAndEndsTheMatch() {
    ann.send(inputOf(3, "a"), new Leave());
    bob.send(inputOf(15, "b"), new Leave());

    watcher.assertEnded(EndReason.EVERYONE_LEFT);
    assertThat(watcher.last(End.class).frames()).isEqualTo(16).isEqualTo(watcher.frames().size());
    assertThat(watcher.story(0)).endsWith("3 a", "3 left");
    assertThat(watcher.story(1)).endsWith("15 b", "15 left");
  }

  @Test
  void matchEndsWhenNobodyComesBack() {
    ann.hangUp();
    bob.hangUp();
    node.advance(ofSeconds(2));

    watcher.assertEnded(EndReason.EVERYONE_LEFT);
    assertThat(watcher.story(0)).containsExactly("0 joined ann", "1 disconnected", "2 lost");
  }

  @Test
  void matchThatEveryoneLeavesWhileLoadingStillSaysWhoPlayed() {
    List<RawClient> players =
        Stream.of("cat", "dan").map(name -> node.join(hello(name).room("other"))).toList();
    RawClient other = node.join(hello("eve").room("other").watching());

    players.forEach(player -> player.send(new Leave()));

    assertThat(other.story(1)).containsExactly("0 joined dan", "0 left");
    other.assertEnded(EndReason.EVERYONE_LEFT);
  }

  @Test
  void spectatorsComeAndGoUnrecorded() {
    watcher.send(new Leave());
    node.advance(ofSeconds(1));

    assertThat(watcher.closed).isTrue();
    assertThat(ann.frames().subList(1, 11)).allMatch(frame -> frame.entries().isEmpty());
  }
}
