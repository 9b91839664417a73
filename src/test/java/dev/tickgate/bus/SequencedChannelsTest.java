package dev.tickgate.bus;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.Say;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.sim.ClusterFixtures;
import dev.tickgate.sim.ErrorLog;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.VirtualLoop;
import dev.tickgate.sim.VirtualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SequencedChannelsTest {
  private static final String GATEWAY = "a/gateway/0";
  private static final String HOST = "b/host/0";

  private final VirtualTime time = new VirtualTime();
  private final List<String> envelopes = new ArrayList<>();
  private final List<String> lost = new ArrayList<>();
  private int toLose;
  private final SequencedChannels<ToHost> host =
      new SequencedChannels<>(new VirtualLoop(time, HOST, null), this::carry, new Inbox());
  private final SequencedChannels<ToHost> gateway =
      new SequencedChannels<>(new VirtualLoop(time, GATEWAY, null), this::carry, new Inbox());

  private final class Inbox implements Mailbox<ToHost> {
    @Override
    public void receive(Batch<ToHost> batch) {
      envelopes.add(
          time.now().toMillis()
              + " ms: "
              + batch.messages().stream().flatMap(SequencedChannelsTest::connectionsOf).toList());
    }

    @Override
    public void onPeerLost(String address) {
      lost.add(address);
    }
  }

  @Test
  void inputsOnABusyLinkShareAnEnvelopeEveryFourMilliseconds() {
    for (int connection = 0; connection < 6; connection++) {
      send(input(connection));
      time.advance(ofNanos(1_100_000));
    }
    time.advance(ofMillis(20));
    send(input(6));
    time.settle();

    assertThat(envelopes)
        .containsExactly("0 ms: [0]", "4 ms: [1, 2, 3]", "8 ms: [4, 5]", "26 ms: [6]");
  }

  @Test
  void otherMailGoesAtOnceBehindTheInputsBeforeIt() {
    send(input(0));
    send(input(1));
    send(new ToHost.Closed(2));
    time.advance(ofMillis(20));

    assertThat(envelopes).containsExactly("0 ms: [0]", "0 ms: [1, 2]");
  }

  @Test
  void inputsThatWaitGoWithTheirSession() {
    send(input(0));
    send(input(1));
    gateway.onNodeLeft("b");
    send(new ToHost.Closed(2));
    time.advance(ofMillis(20));

    assertThat(envelopes).containsExactly("0 ms: [0]", "0 ms: [2]");
  }

  @Test
  void resetIsRepeatedUntilTheOtherEndHasHeardOfIt() {
    send(new ToHost.Closed(0));
    time.advance(ofSeconds(1));
    // The host gives up after five seconds of silence, while the gateway has nothing to say.
    toLose = 70;
    host.send(GATEWAY, new Batch<>(HOST, List.of(new ToGateway.Misrouted(0))));
    time.advance(ofSeconds(6));
    assertThat(lost).containsExactly(GATEWAY);

    time.advance(ofSeconds(2));

    assertThat(lost).containsExactly(GATEWAY, HOST);
    assertThat(time.pendingTasks()).as("timers").isZero();
  }

  @Test
  void mailThatCannotBeWrittenResetsTheLinkAndLaterMailGetsThrough() {
    send(new ToHost.FromAdmin(0, new AdminCall.Kick(null, null)));
    time.advance(ofSeconds(1));
    send(new ToHost.Closed(1));
    time.settle();

    assertThat(lost).containsExactlyInAnyOrder(GATEWAY, HOST);
    assertThat(envelopes).containsExactly("1000 ms: [1]");
    assertThat(ErrorLog.take()).hasSize(1);
  }

  @Test
  void mailForAPeerThatDoesNotAnswerIsGivenUpAtItsBound() {
    toLose = Integer.MAX_VALUE;
    ToHost mebibyte = new ToHost.FromClient(0, new Say(new byte[1 << 20]));

    for (int i = 0; i < 65 && lost.isEmpty(); i++) {
      send(mebibyte);
      time.settle();
    }

    assertThat(lost).containsExactly(HOST);
  }

  @Test
  void nodeThatComesBackLearnsThatItsMailWasGivenUpThoughItSendsNone() {
    send(input(0));
    time.advance(ofSeconds(1));
    host.onNodeLeft("a");
    time.advance(ofMinutes(1));
    assertThat(lost).containsExactly(GATEWAY);

    host.onNodeBack("a");
    time.advance(ofSeconds(1));

    assertThat(lost).containsExactly(GATEWAY, HOST);
  }

  @Test
  void envelopeIsPartOfTheClusterFormat() {
    List<byte[]> sent = new ArrayList<>();
    new SequencedChannels<>(
            new VirtualLoop(time, GATEWAY, null), (to, envelope) -> sent.add(envelope), new Inbox())
        .send(
            HOST,
            new Batch<>(GATEWAY, List.of(new ToHost.FromClient(7, RawClient.inputOf(0, "a")))));

    host.onEnvelope(ClusterFixtures.frozen("envelope", sent.get(0)));

    assertThat(envelopes).containsExactly("0 ms: [7]");
  }

  private static ToHost input(int connection) {
    WireWriter packed = new WireWriter();
    ToHost.Inputs.append(packed, connection, InputView.of(RawClient.inputOf(0, "a")));
    return new ToHost.Inputs(packed.toBytes());
  }

  private static Stream<Long> connectionsOf(ToHost mail) {
    if (mail instanceof ToHost.OfConnection one) {
      return Stream.of(one.connection());
    }
    Stream.Builder<Long> all = Stream.builder();
    ((ToHost.Inputs) mail).forEach(new InputView(), all::add);
    return all.build();
  }

  private void send(ToHost mail) {
    gateway.send(HOST, new Batch<>(GATEWAY, List.of(mail)));
  }

  private void carry(String to, byte[] envelope) {
    if (toLose > 0) {
      toLose--;
      return;
    }
    time.after(Duration.ZERO, () -> (to.equals(HOST) ? host : gateway).onEnvelope(envelope));
  }
}
