package dev.tickgate.conformance;

import static dev.tickgate.sim.HelloBuilder.hello;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.protocol.wire.Message.Roster;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.SimNode;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** docs/protocol.md, "Joining", without tickets. */
class JoiningTest {
  private SimNode node = SimNode.withProfile("");

  @Test
  void welcomeCarriesTheRoomsSettingsInFramesRoundedUp() {
    node =
        SimNode.withProfile(
            "tickRate: 29.97, pacing: fixed, maxPlayers: 5, maxInputBytes: 99, maxInputLead: 1s, lateInputWindow: 110ms, reconnectWindow: 7s");

    Welcome welcome = node.join(hello("ann")).welcome();

    assertThat(welcome)
        .isEqualTo(
            new Welcome(
                welcome.match(),
                "room",
                0,
                0,
                0,
                29_970,
                Pacing.FIXED,
                5,
                99,
                30,
                4,
                15_000,
                7_000,
                "ann",
                0,
                null,
                false));
  }

  @Test
  void everyoneGetsWelcomeRostersAndTheSameStart() {
    RawClient ann = node.join(hello("ann").data("red"));
    RawClient watcher = node.join(hello("eve").watching());
    RawClient bob = node.join(hello("bob"));

    assertThat(ann.types()).containsExactly("Welcome", "Roster", "Roster", "Start");
    assertThat(watcher.types()).containsExactly("Welcome", "Roster", "Roster", "Start");
    assertThat(bob.types()).containsExactly("Welcome", "Roster", "Start");
    assertThat(watcher.welcome().slot()).isEqualTo(255);
    assertThat(Encoder.encode(ann.last(Start.class)))
        .isEqualTo(Encoder.encode(bob.last(Start.class)));
    assertThat(ann.last(Start.class).seats())
        .containsExactly(
            new Seat(0, "ann", true, "red".getBytes(UTF_8)), new Seat(1, "bob", true, new byte[0]));
  }

  @Test
  void helloMustComeFirstAndOnceAndInTime() {
    node.connect().send(new Ping(new byte[0])).assertRefused(ErrorCode.BAD_REQUEST);
    node.join(hello("ann")).send(hello("ann").build()).assertRefused(ErrorCode.BAD_REQUEST);

    RawClient silent = node.connect();
    node.advance(ofMillis(4900));
    assertThat(silent.received).isEmpty();
    node.advance(ofMillis(200));
    assertThat(silent.assertRefused(ErrorCode.TIMED_OUT)).contains("helloTimeout");
  }

  @Test
  void everyOneOfManySilentConnectionsTimesOutOnTime() {
    List<RawClient> silent = Stream.generate(node::connect).limit(600).toList();

    node.advance(ofMillis(4990));
    assertThat(silent).allSatisfy(client -> assertThat(client.types()).isEmpty());
    node.advance(ofMillis(300));

    silent.forEach(client -> client.assertRefused(ErrorCode.TIMED_OUT));
  }

  @Test
  void timeoutsDoNotGrowWhenEachTurnOfTheLoopIsLong() {
    List<RawClient> silent = Stream.generate(node::connect).limit(1500).toList();

    for (int turn = 0; turn < 28; turn++) {
      node.freeze(ofMillis(200));
      node.advance(ofMillis(201));
    }

    silent.forEach(client -> client.assertRefused(ErrorCode.TIMED_OUT));
  }

  @Test
  void messagesSentBehindHelloWaitForItsAnswer() {
    node.store.delayNanos = () -> 1_000_000;
    RawClient ann =
        node.connect().send(hello("ann").build(), new Ping(new byte[] {7}), hello("ann").build());

    node.advance(ofMillis(10));

    assertThat(ann.types()).containsExactly("Welcome", "Pong", "Refusal");
  }

  @Test
  void leaveBehindHelloCountsEvenIfTheClientHasGone() {
    RawClient ann = node.join(hello("ann"));
    node.store.delayNanos = () -> 1_000_000;
    node.connect().send(hello("ann").build(), new Leave()).hangUp();

    node.advance(ofMillis(20));

    ann.assertRefused(ErrorCode.REPLACED);
    assertThat(node.meter("tickgate.rooms", "state", "waiting")).isZero();
  }

  @Test
  void refusedHelloMakesNoRoom() {
    node.join(hello("ann").profile("nope")).assertRefused(ErrorCode.UNKNOWN_PROFILE);
    node.join(hello("ann").fromFrame(1)).assertRefused(ErrorCode.BAD_REQUEST);
    node.join(hello("ann").match("nope")).assertRefused(ErrorCode.MATCH_GONE);
    node.join(hello("ann").watching()).assertRefused(ErrorCode.MATCH_GONE);
    node.join(hello("ann").room("").watching()).assertRefused(ErrorCode.MATCH_GONE);
    node.join(hello("ann").room("").profile("nope")).assertRefused(ErrorCode.UNKNOWN_PROFILE);
    node.join(hello("ann").room("").fromFrame(1)).assertRefused(ErrorCode.BAD_REQUEST);

    assertThat(node.store.memory.isEmpty()).isTrue();
  }

  @Test
  void refusedHelloReplacesNobody() {
    RawClient ann = node.join(hello("ann"));

    node.join(hello("ann").fromFrame(1)).assertRefused(ErrorCode.BAD_REQUEST);
    node.join(hello("ann").profile("other")).assertRefused(ErrorCode.BAD_REQUEST);
    node.join(hello("ann").key("another")).assertRefused(ErrorCode.SEAT_TAKEN);

    assertThat(ann.types()).containsExactly("Welcome", "Roster");
  }

  @Test
  void roomKeepsTheProfileThatItWasMadeWith() {
    node = new SimNode("profiles: {duel: {tickRate: 20}}");
    node.join(hello("ann").profile("duel"));
    node.settings =
        node.settings.withProfiles(SimNode.parse("profiles: {default: {tickRate: 50}}").profiles());

    assertThat(node.join(hello("eve").watching()).welcome().tickRateMilliHz()).isEqualTo(20_000);
    assertThat(node.join(hello("bob").profile("duel")).welcome().tickRateMilliHz())
        .isEqualTo(20_000);
    assertThat(node.join(hello("cat").room("new")).welcome().tickRateMilliHz()).isEqualTo(50_000);
  }

  @Test
  void namesAreCaseSensitiveAndInAnyScript() {
    String match = node.join(hello("安").room("房间")).match();

    assertThat(node.join(hello("ann").room("房间")).match()).isEqualTo(match);
    assertThat(node.join(hello("ann").room("Room")).match())
        .isNotEqualTo(node.join(hello("ann").room("room")).match());
    assertThat(node.join(hello("Ann").room("room")).welcome().slot()).isEqualTo(1);
  }

  @Test
  void racingFirstJoinsMakeOneRoom() {
    node = SimNode.withProfile("maxPlayers: 10");
    node.store.delayNanos = () -> 2_000_000;
    List<RawClient> players =
        IntStream.range(0, 10).mapToObj(i -> node.join(hello("p" + i))).toList();

    node.advance(ofMillis(100));

    assertThat(players).extracting(RawClient::match).containsOnly(players.get(0).match());
    assertThat(players.get(0).last(Start.class).seats()).hasSize(10);
  }

  @Test
  void takeoverReplacesTheOldConnectionAndKeepsTheFirstData() {
    RawClient first = node.join(hello("ann").data("red"));
    RawClient second = node.join(hello("ann").data("blue"));

    first.assertRefused(ErrorCode.REPLACED);
    assertThat(second.last(Roster.class).seats())
        .containsExactly(new Seat(0, "ann", true, "red".getBytes(UTF_8)));
  }

  @Test
  void helloWithAMatchGetsNoNewSeat() {
    String match = node.join(hello("ann")).match();

    node.join(hello("bob").match(match)).assertRefused(ErrorCode.MATCH_GONE);
    node.join(hello("ann").key("another").match(match)).assertRefused(ErrorCode.SEAT_TAKEN);
    assertThat(node.join(hello("bob").room("").match(match).watching()).welcome().room())
        .isEqualTo("room");
  }

  @Test
  void newPlayerGetsTheLowestFreeSlot() {
    node = SimNode.withProfile("maxPlayers: 4");
    List<RawClient> seated = node.seat("ann", "bob", "cat");

    seated.get(1).send(new Leave());

    assertThat(seated.get(1).closed).isTrue();
    assertThat(seated.get(0).last(Roster.class).seats())
        .extracting(Seat::player)
        .containsExactly("ann", "cat");
    assertThat(node.join(hello("dan")).welcome().slot()).isEqualTo(1);
  }

  @Test
  void waitingSeatIsHeldForAWhileAndKeepsTheRoomFromStarting() {
    node.join(hello("ann")).hangUp();
    RawClient bob = node.join(hello("bob"));
    node.advance(ofMillis(9900));

    assertThat(bob.last(Roster.class).seats())
        .extracting(Seat::connected)
        .containsExactly(false, true);
    node.join(hello("cat")).assertRefused(ErrorCode.ROOM_FULL);
    node.advance(ofMillis(100));
    assertThat(bob.last(Roster.class).seats()).extracting(Seat::player).containsExactly("bob");
    assertThat(bob.all(Start.class)).isEmpty();
  }

  @Test
  void roomStartsOnceMinPlayersHaveBeenConnectedForTheFillTimeout() {
    node = SimNode.withProfile("maxPlayers: 4, minPlayers: 2, fillTimeout: 5s");
    List<RawClient> seated = node.seat("ann", "bob");
    node.advance(ofSeconds(3));
    seated.get(1).hangUp();
    node.advance(ofSeconds(1));
    node.join(hello("bob"));
    node.advance(ofSeconds(2));
    node.join(hello("cat"));
    node.advance(ofSeconds(9));

    assertThat(seated.get(0).timesOf(Start.class)).containsExactly(ofSeconds(9));
  }

  @Test
  void seatThatStartsDisconnectedIsShownSoAndGetsAWholeReconnectWindow() {
    node =
        SimNode.withProfile("maxPlayers: 3, minPlayers: 1, fillTimeout: 5s, reconnectWindow: 20s");
    List<RawClient> seated = node.seat("ann", "bob");
    seated.get(1).hangUp();
    node.advance(ofSeconds(5));
    RawClient ann = seated.get(0).play();

    node.advance(ofMillis(19_900));
    assertThat(ann.last(Start.class).seats())
        .extracting(Seat::connected)
        .containsExactly(true, false);
    assertThat(ann.presence(1)).containsExactly("joined bob absent");
    node.advance(ofMillis(200));
    assertThat(ann.presence(1)).containsExactly("joined bob absent", "lost");
  }

  @Test
  void roomThatDoesNotFillEndsAsNeverStarted() {
    RawClient ann = node.join(hello("ann"));

    node.advance(ofMinutes(10));

    ann.assertEnded(EndReason.NEVER_STARTED);
    assertThat(ann.timesOf(End.class)).containsExactly(ofMinutes(10));
    assertThat(ann.last(End.class).frames()).isZero();
  }

  @Test
  void waitingRoomEndsWithItsLastSeat() {
    RawClient ann = node.join(hello("ann"));
    RawClient watcher = node.join(hello("eve").watching());

    ann.send(new Leave());

    watcher.assertEnded(EndReason.NEVER_STARTED);
  }

  @Test
  void startedRoomTakesNoOneWithoutDropIn() {
    node = SimNode.withProfile("maxPlayers: 3, minPlayers: 1, fillTimeout: 0s");
    node.join(hello("ann"));

    node.join(hello("bob")).assertRefused(ErrorCode.ROOM_FULL);
  }

  @Test
  void dropInGetsASlotOnlyOnceItsLeftIsSealed() {
    node = SimNode.withProfile("dropIn: true");
    List<RawClient> seated = node.seat("ann", "bob");
    RawClient ann = seated.get(0).play();
    seated.get(1).send(RawClient.inputOf(5, "bye"), new Leave());
    node.advance(ofMillis(450));
    node.join(hello("cat")).assertRefused(ErrorCode.ROOM_FULL);

    node.advance(ofMillis(100));
    RawClient cat = node.join(hello("cat")).input(6, "hi");
    node.advance(ofMillis(100));

    assertThat(ann.story(1))
        .containsExactly("0 joined bob", "5 bye", "5 left", "6 joined cat", "6 hi");
    assertThat(cat.frames()).isEqualTo(ann.frames());
    assertThat(cat.last(Start.class).seats())
        .extracting(Seat::player)
        .containsExactly("ann", "bob");
  }

  @Test
  void lateSpectatorGetsStartThenEveryFrameFromTheOneItAsksFor() {
    RawClient ann = node.seat("ann", "bob").stream().map(RawClient::play).toList().get(0);
    node.advance(ofSeconds(30));

    RawClient watcher = node.join(hello("eve").watching().fromFrame(7));
    node.advance(ofMillis(1050));

    assertThat(watcher.welcome().head()).isEqualTo(301);
    assertThat(watcher.types()).startsWith("Welcome", "Start", "FrameMessage");
    assertThat(watcher.frames()).isEqualTo(ann.frames().subList(7, 311));
  }

  @Test
  void formerSeatFetchesTheLastFramesWhileTheNameServesANewMatch() {
    List<RawClient> seated = node.seat("ann", "bob");
    String match = seated.get(0).match();
    seated.forEach(RawClient::play);
    node.advance(ofSeconds(1));
    seated.forEach(player -> player.send(new Leave()));

    assertThat(node.join(hello("ann")).match()).isNotEqualTo(match);
    node.advance(ofSeconds(59));
    RawClient again = node.join(hello("bob").match(match).fromFrame(9));
    node.advance(ofMillis(10));
    again.assertEnded(EndReason.EVERYONE_LEFT);
    assertThat(again.welcome().slot()).isEqualTo(1);
    assertThat(again.welcome().nextInput()).isEqualTo(14);
    assertThat(again.frameNumbers()).containsExactly(9, 10, 11, 12, 13);
    node.join(hello("bob").key("another").match(match)).assertRefused(ErrorCode.MATCH_GONE);

    node.advance(ofSeconds(1));
    node.join(hello("bob").match(match)).assertRefused(ErrorCode.MATCH_GONE);
  }

  @Test
  void seatGivenUpIsGoneWhileTheMatchRuns() {
    List<RawClient> seated = node.seat("ann", "bob");
    seated.get(1).send(new Leave());

    node.join(hello("bob").match(seated.get(0).match())).assertRefused(ErrorCode.MATCH_GONE);
  }

  @Test
  void storeThatDoesNotAnswerMeansUnavailableNotGone() {
    node.store.lookupsFail = true;

    RawClient ann = node.join(hello("ann").match("0".repeat(32)));
    node.advance(ofSeconds(4));

    ann.assertRefused(ErrorCode.UNAVAILABLE);
  }
}
