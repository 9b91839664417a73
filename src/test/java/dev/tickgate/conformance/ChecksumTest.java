package dev.tickgate.conformance;

import static dev.tickgate.sim.HelloBuilder.hello;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.SimNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** docs/protocol.md on CHECKSUM and DESYNC. */
class ChecksumTest {
  private final SimNode node = SimNode.withProfile("maxPlayers: 3, pacing: fixed, dropIn: true");
  private final List<RawClient> seated =
      node.seat("ann", "bob", "cat").stream().map(player -> player.input(0)).toList();
  private final RawClient watcher = node.join(hello("eve").watching());

  private void report(RawClient client, int seq, String hash) {
    client.send(new Checksum(seq, hash.getBytes(UTF_8)));
  }

  private void report(int seq, String... hashes) {
    IntStream.range(0, hashes.length).forEach(slot -> report(seated.get(slot), seq, hashes[slot]));
  }

  private List<String> announced(RawClient client) {
    node.advance(ofSeconds(1));
    return client.all(HashMismatch.class).stream()
        .map(
            m ->
                m.seq()
                    + ":"
                    + m.hashes().stream()
                        .map(h -> " " + h.slot() + "=" + new String(h.hash(), UTF_8))
                        .collect(Collectors.joining()))
        .toList();
  }

  @BeforeEach
  void playTenFrames() {
    node.advance(ofSeconds(1));
  }

  @Test
  void everyoneHearsOfADifferenceWithAllKnownHashesAndPlayGoesOn() {
    report(3, "a", "a", "a");
    report(4, "b", "X", "b");

    assertThat(announced(watcher)).containsExactly("4: 0=b 1=X 2=b");
    assertThat(announced(seated.get(2))).containsExactly("4: 0=b 1=X 2=b");
    assertThat(watcher.frames()).hasSize(31);
  }

  @Test
  void eachPairIsAnnouncedOnce() {
    report(4, "a", "X", "a");
    report(5, "b", "Y", "b");
    assertThat(announced(watcher)).hasSize(1);

    report(6, "c", "Z", "W");
    assertThat(announced(watcher)).containsExactly("4: 0=a 1=X 2=a", "6: 0=c 1=Z 2=W");
  }

  @Test
  void firstHashStands() {
    report(4, "a", "a");
    report(seated.get(0), 4, "X");
    report(seated.get(2), 4, "a");

    assertThat(announced(watcher)).isEmpty();
  }

  @Test
  void spectatorsAndUnsealedFramesAreIgnored() {
    report(4, "a");
    report(watcher, 4, "X");
    report(11, "a", "X");

    assertThat(announced(watcher)).isEmpty();
    assertThat(watcher.closed).isFalse();
  }

  @Test
  void framesOverAMinuteOldAreIgnored() {
    node.advance(ofSeconds(60));
    report(5, "a", "X");
    report(11, "b", "Y");

    assertThat(announced(watcher)).containsExactly("11: 0=b 1=Y");
  }

  @Test
  void newPlayerInAnOldSlotStartsClean() {
    report(4, "a", "a", "X");
    seated.get(2).send(new Leave());
    node.advance(ofSeconds(1));
    RawClient dan = node.join(hello("dan"));
    report(dan, 4, "a");
    assertThat(announced(watcher)).hasSize(1);

    report(20, "b");
    report(dan, 20, "Y");
    assertThat(announced(watcher)).hasSize(2).endsWith("20: 0=b 2=Y");
  }

  @Test
  void differenceJustBeforeTheEndIsStillAnnounced() {
    report(4, "a", "X");
    seated.forEach(player -> player.send(new Leave()));

    assertThat(watcher.types()).endsWith("HashMismatch", "End");
  }
}
