package dev.tickgate.conformance;

import static dev.tickgate.sim.HelloBuilder.hello;
import static dev.tickgate.sim.RawClient.inputOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.bus.AdminCall;
import dev.tickgate.bus.AdminReply;
import dev.tickgate.host.Host;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.Declined;
import dev.tickgate.protocol.wire.Message.SnapshotPart;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.sim.HelloBuilder;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.SimHosts;
import dev.tickgate.sim.SimNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * limits.maxBufferBytes and limits.maxPendingSockets: whoever holds the most pays, and a match
 * plays on.
 */
class BufferLimitsTest {
  private static final int BUDGET = 8 << 20;
  private static final byte[] UNFINISHED =
      Arrays.copyOf(new WireWriter().uint(65_536).toBytes(), 65_000);
  private static final String LARGE = "x".repeat(16_000);

  private final SimNode node =
      new SimNode(
          "limits: {maxBufferBytes: 8MiB, maxPendingSockets: 200, maxConnections: 500, maxHistoryBytes: 1GiB}\n"
              + "profiles: {default: {maxPlayers: 1, pacing: fixed, maxInputBytes: 16384, snapshotInterval: 1s}, fast: {maxPlayers: 1, pacing: fixed, tickRate: 120}}");
  private final RawClient ann = node.join(hello("ann")).play();

  @AfterEach
  void matchPlayedOnAndNothingStaysCounted() {
    int before = ann.frames().size();
    node.advance(ofSeconds(1));
    assertThat(ann.frames()).hasSize(before + 10);
    assertThat(ann.presence(0)).containsExactly("joined ann");

    node.parts.hosts.forEach(Host::stop);
    node.advance(ofSeconds(30));
    assertThat(node.parts.bufferedBytes()).isZero();
    assertThat(node.meter("tickgate.buffer", "holder", "pending")).isZero();
    assertThat(node.meter("tickgate.pending.sockets")).isZero();
    assertThat(node.parts.connectionCount.sockets()).isZero();
  }

  private List<RawClient> inRoomsOfTheirOwn(int count, UnaryOperator<HelloBuilder> more) {
    return IntStream.range(0, count)
        .mapToObj(i -> node.join(more.apply(hello("p").room("own" + i))))
        .toList();
  }

  private static List<RawClient> closed(List<RawClient> clients) {
    return clients.stream().filter(client -> client.closed).toList();
  }

  @Test
  void oldestSilentSocketsGoAndKeepNobodyOut() {
    List<RawClient> silent = Stream.generate(node::connect).limit(1000).toList();
    node.time.settle();

    assertThat(closed(silent)).isEqualTo(silent.subList(0, 800));
    assertThat(silent.get(0).assertRefused(ErrorCode.UNAVAILABLE))
        .contains("limits.maxPendingSockets");
    assertThat(node.parts.readiness.unreadyBecause()).isEmpty();
    assertThat(node.join(hello("bob").room("other")).welcome().slot()).isZero();
  }

  @Test
  void strangersHaveAnAllowanceOfTheirOwnAndCostAdmittedClientsNothing() {
    RawClient small = node.connect();
    RawClient admitted = node.join(hello("bob").room("other")).sendBytes(UNFINISHED);

    List<RawClient> hoarders =
        Stream.generate(() -> node.connect().sendBytes(UNFINISHED)).limit(1000).toList();

    assertThat(closed(hoarders)).hasSizeBetween(968, 975);
    assertThat(hoarders.get(0).assertRefused(ErrorCode.UNAVAILABLE))
        .contains("memory", "limits.maxBufferBytes");
    assertThat(node.meter("tickgate.buffer", "holder", "pending"))
        .isLessThanOrEqualTo(BUDGET / 4.0);
    assertThat(closed(List.of(small, admitted))).isEmpty();
  }

  @Test
  void largeHelloGetsInWhileSmallStrangersFillTheAllowance() {
    Stream.generate(node::connect)
        .limit(200)
        .forEach(stranger -> stranger.sendBytes(Arrays.copyOf(UNFINISHED, 8000)));
    byte[] hello = Encoder.encode(hello("bob").room("other").ticket("t".repeat(60_000)).build());

    RawClient bob =
        node.connect()
            .sendBytes(Arrays.copyOf(hello, 50_000))
            .sendBytes(Arrays.copyOfRange(hello, 50_000, hello.length));

    assertThat(bob.welcome().slot()).isZero();
  }

  @Test
  void refusedSocketsThatLingerCountAsPending() {
    for (int i = 0; i < 1000; i++) {
      RawClient deaf = node.connect();
      deaf.pipe.setClientReading(false);
      deaf.sendBytes(new byte[] {0});
    }

    assertThat(node.parts.connectionCount.sockets()).isEqualTo(201);
  }

  @Test
  void unfinishedMessagesOfAdmittedClientsShareTheBudget() {
    RawClient modest =
        node.join(hello("bob").room("other")).sendBytes(Arrays.copyOf(UNFINISHED, 9000));
    List<RawClient> hoarders = inRoomsOfTheirOwn(300, hello -> hello);

    hoarders.forEach(hoarder -> hoarder.sendBytes(UNFINISHED));

    assertThat(closed(hoarders))
        .hasSizeBetween(195, 215)
        .allSatisfy(
            hoarder ->
                assertThat(hoarder.assertRefused(ErrorCode.UNAVAILABLE))
                    .contains("limits.maxBufferBytes"));
    assertThat(node.parts.bufferedBytes()).isLessThanOrEqualTo(BUDGET * 0.75);
    assertThat(modest.closed).isFalse();
  }

  @Test
  void oneTurnOfALoopCannotOverrunTheBudget() {
    List<RawClient> hoarders = inRoomsOfTheirOwn(400, hello -> hello);
    node.freeze(ofMillis(1));
    hoarders.forEach(hoarder -> hoarder.sendBytes(UNFINISHED));
    List<Double> held = new ArrayList<>();
    node.parts.onEachGateway(gateway -> held.add(node.parts.bufferedBytes()));

    node.advance(ofMillis(50));

    assertThat(held).hasSize(2).allMatch(bytes -> bytes > BUDGET / 2 && bytes <= BUDGET);
  }

  @Test
  void playerWhoseInputsWaitIsRefusedAndLosesNoneByResuming() {
    List<RawClient> hoarders = inRoomsOfTheirOwn(40, hello -> hello);
    Message[] inputs =
        IntStream.range(1, 20).mapToObj(seq -> inputOf(seq, LARGE)).toArray(Message[]::new);

    hoarders.forEach(hoarder -> hoarder.send(inputs));

    assertThat(node.parts.bufferedBytes()).isLessThanOrEqualTo(BUDGET * 0.75);
    RawClient refused = closed(hoarders).get(0);
    assertThat(refused.assertRefused(ErrorCode.UNAVAILABLE))
        .contains("waiting inputs", "limits.maxBufferBytes");
    node.advance(ofMillis(1500));
    RawClient back = node.join(hello("p").match(refused.match())).send(inputs);
    node.advance(ofSeconds(3));
    assertThat(back.frames().stream().flatMap(frame -> frame.inputs().stream())).hasSize(19);
  }

  @Test
  void uploadsAreDeclinedAndTheirPlayersPlayOn() {
    List<RawClient> uploaders = inRoomsOfTheirOwn(12, HelloBuilder::snapshots);
    uploaders.forEach(RawClient::play);
    node.advance(ofMillis(1100));

    for (int offset = 0; offset < 1_000_000; offset += 4096) {
      for (RawClient uploader : uploaders) {
        if (uploader.all(Declined.class).isEmpty()) {
          uploader.send(new SnapshotPart(10, 1 << 20, offset, new byte[4096]));
        }
      }
      assertThat(node.parts.bufferedBytes()).isLessThanOrEqualTo(BUDGET * 0.75);
    }

    assertThat(uploaders.stream().flatMap(uploader -> uploader.all(Declined.class).stream()))
        .hasSizeBetween(6, 7)
        .allMatch(declined -> declined.text().contains("limits.maxBufferBytes"));
    assertThat(closed(uploaders)).isEmpty();
  }

  @Test
  void oldChecksumsAreForgottenAndTheirPlayersPlayOn() {
    List<RawClient> players = inRoomsOfTheirOwn(10, hello -> hello.profile("fast"));
    players.forEach(player -> player.input(0));
    node.advance(ofSeconds(1));

    for (int second = 0; second < 40; second++) {
      Message[] hashes =
          IntStream.range(100 * second, 100 * second + 100)
              .mapToObj(seq -> new Checksum(seq, new byte[32]))
              .toArray(Message[]::new);
      players.forEach(player -> player.send(hashes));
      node.advance(ofSeconds(1));
      assertThat(node.parts.bufferedBytes()).isLessThanOrEqualTo(BUDGET * 0.75);
    }

    assertThat(node.meter("tickgate.evictions", "holder", "admitted")).isPositive();
    assertThat(closed(players)).isEmpty();
  }

  @Test
  void readersWhoTakeNothingAreClosed() {
    RawClient bob = node.join(hello("bob").room("loud"));
    List<RawClient> deaf =
        IntStream.range(0, 200)
            .mapToObj(i -> node.join(hello("w" + i).room("loud").watching()))
            .toList();
    deaf.forEach(watcher -> watcher.pipe.setClientReading(false));

    // One at a time, as inputs that waited would make bob the one who holds the most.
    for (int seq = 0; seq < 30; seq++) {
      bob.send(inputOf(seq, LARGE));
      node.advance(ofMillis(100));
    }

    assertThat(deaf.stream().mapToDouble(watcher -> watcher.pipe.serverBacklogBytes()).sum())
        .isBetween(BUDGET * 0.5, (double) BUDGET);
    assertThat(deaf.stream().filter(watcher -> watcher.pipe.isClosedByServer()))
        .hasSizeGreaterThan(50);
  }

  @Test
  void mailForAHostThatIsBehindCostsItsHeavySenders() {
    List<RawClient> flooders = inRoomsOfTheirOwn(40, hello -> hello);
    IntStream.range(0, SimHosts.LOOPS)
        .forEach(loop -> node.parts.hostLoop(loop).freeze(ofMillis(1)));

    flooders.forEach(
        flooder ->
            flooder.send(
                Stream.generate(() -> inputOf(1, LARGE)).limit(50).toArray(Message[]::new)));
    ann.say("still here");

    assertThat(node.parts.bufferedBytes()).isLessThanOrEqualTo(BUDGET * 0.4);
    assertThat(flooders.get(39).assertRefused(ErrorCode.UNAVAILABLE)).contains("too far behind");
    node.advance(ofMillis(50));
    assertThat(ann.heard()).containsExactly("ann: still here");
  }

  @Test
  void adminCallsThatWaitAreBounded() {
    IntStream.range(0, SimHosts.LOOPS)
        .forEach(loop -> node.parts.hostLoop(loop).freeze(ofMillis(1)));

    List<CompletableFuture<AdminReply>> calls =
        Stream.generate(() -> node.parts.admin.dispatcher().ask(new AdminCall.Inspect(ann.match())))
            .limit(500)
            .toList();

    assertThat(node.parts.bufferedBytes()).isLessThanOrEqualTo(BUDGET / 4.0);
    node.advance(ofMillis(50));
    assertThat(calls.stream().map(call -> call.join().status()).distinct())
        .containsExactly(200, 503);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-",
        "?123456789abcdef0123456789abcdef",
        "0123456789ABCDEF0123456789ABCDEF",
        "0123456789abcdef0123456789abcdef0"
      })
  void matchIdThatCannotBeOursIsNotLookedUp(String id) {
    int before = node.store.lookups;

    node.join(hello("bob").match(id)).assertRefused(ErrorCode.MATCH_GONE);
    assertThat(node.parts.admin.ask(new AdminCall.Inspect(id)).status()).isEqualTo(404);

    assertThat(node.store.lookups).isEqualTo(before);
  }

  @Test
  void lookUpsOfClientsThatHaveGoneAreBounded() {
    int before = node.store.lookups;
    node.store.delayNanos = () -> SECONDS.toNanos(1);

    for (int i = 0; i < 3000; i++) {
      node.join(hello("bob").match("0".repeat(32))).hangUp();
    }

    assertThat(node.store.lookups - before).isEqualTo(1024 * SimHosts.LOOPS);
    node.store.delayNanos = () -> 0;
  }
}
