package dev.tickgate.bus;

import static dev.tickgate.sim.HelloBuilder.hello;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.server.Audience;
import dev.tickgate.protocol.server.FramePage;
import dev.tickgate.protocol.server.KeptMessage;
import dev.tickgate.protocol.server.Party;
import dev.tickgate.protocol.server.Reattachment;
import dev.tickgate.protocol.server.Referral;
import dev.tickgate.protocol.server.Rematch;
import dev.tickgate.protocol.server.Role;
import dev.tickgate.protocol.server.Ticket;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.sim.ClusterFixtures;
import dev.tickgate.sim.RawClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MailFormatTest {
  static Stream<Object> mail() {
    Hello hello = hello("ann").build();
    Ticket ticket =
        new Ticket.Valid("ann", "r", "m", "p", Role.REFEREE, 5, "pool", "", new Party("us", 2));
    Rematch rematch =
        new Rematch("m0", new byte[] {1}, List.of(new Seat(1, "ann", false, new byte[] {2})));
    WireWriter inputs = new WireWriter();
    ToHost.Inputs.append(inputs, 1L << 40, InputView.of(RawClient.inputOf(2, "a")));
    Peer peer = new Peer("10.0.0.1", "tcp");
    KeptMessage kept = new KeptMessage(2, new Leave());
    Welcome welcome =
        new Welcome(
            "m", "r", 1, 2, 3, 30_000, Pacing.FIXED, 4, 5, 6, 7, 8, 9, "ann", 10, null, false);
    Stream<Object> calls =
        Stream.of(
                new AdminCall.Create(
                    "r",
                    "p",
                    new byte[] {1},
                    List.of(new Seat(0, "ann", false, new byte[] {2})),
                    "pool"),
                new AdminCall.ListMatches("a", 1, "s", "p", "r", "ann", "x", "room", true),
                new AdminCall.ListReplays(1, "m", 2, 3, "r", "ann", "x"),
                new AdminCall.CheckTicket("m", "ann", Role.SPECTATOR),
                new AdminCall.Inspect("m"),
                new AdminCall.Kick("m", "ann"),
                new AdminCall.SetPaused("m", true),
                new AdminCall.PutInput("m", "i", new byte[] {1}),
                new AdminCall.EndMatch("m"),
                new AdminCall.StartMatch("m"),
                new AdminCall.ReadReplay("m", 2),
                new AdminCall.DescribeNode())
            .map(call -> new ToHost.FromAdmin(1, call));
    return Stream.concat(
        calls,
        Stream.of(
            new ToHost.Join(1, hello, ticket, "r", RoomChoice.REMEMBERED, rematch, true, peer),
            new ToHost.Attach(
                1, new Reattachment(hello, new Ticket.Invalid("why"), 3, List.of(kept)), peer),
            new ToHost.FromClient(1, RawClient.inputOf(2, "a")),
            new ToHost.Inputs(inputs.toBytes()),
            new ToHost.Request(1, kept),
            new ToHost.Fetch(1, 2, 3),
            new ToHost.FetchSnapshot(1, 2, 3),
            new ToHost.Closed(1),
            new ToGateway.Admitted(
                1, welcome, new Start(2, new byte[] {3}, List.of()), new End(4, 1)),
            new ToGateway.Misrouted(1, true),
            new ToGateway.Referred(
                1, new Referral("ann", "p", "pool", new byte[] {3}, ticket, "r", rematch)),
            new ToGateway.Full(1, Refusal.of(ErrorCode.UNAVAILABLE, "why")),
            new ToGateway.Dismissed(1, Refusal.of(ErrorCode.KICKED, "why")),
            new ToGateway.ToOne(1, new End(2, 1)),
            new ToGateway.ToAll("m", Audience.LIVE, new End(2, 1)),
            new ToGateway.Fetched(1, new FramePage(2, 1, new byte[] {1, 3})),
            new ToGateway.FetchedSnapshot(1, new byte[] {2}),
            new ToGateway.Answered(1, AdminReply.of(200, "ok")),
            new ToGateway.Sealed("m", true, 2, new byte[] {3}),
            new ToGateway.Confirmed(1, 2),
            new ToGateway.InputsSealed("m", List.of(1, 2)),
            new ToGateway.Released()));
  }

  @ParameterizedTest
  @MethodSource("mail")
  void mailKeepsEveryField(Object mail) {
    Object kind = mail instanceof ToHost.FromAdmin admin ? admin.call() : mail;

    ClusterFixtures.assertFrozen(
        "mail " + kind.getClass().getSimpleName(),
        mail,
        value -> {
          WireWriter out = new WireWriter();
          MailCodec.write(out, value);
          return out.toBytes();
        },
        bytes -> MailCodec.read(new WireReader(bytes)).orElseThrow());
  }

  @Test
  void packedInputsKeepTheirConnectionsAndTheirOrder() {
    List<Long> connections = List.of(1L, (long) Integer.MAX_VALUE, 1L << 31, (1L << 50) + 7);
    WireWriter packed = new WireWriter();
    connections.forEach(
        connection ->
            ToHost.Inputs.append(
                packed, connection, InputView.of(RawClient.inputOf(2, "of " + connection))));
    InputView input = new InputView();
    List<Long> read = new ArrayList<>();

    new ToHost.Inputs(packed.toBytes())
        .forEach(
            input,
            connection -> {
              read.add(connection);
              assertThat(input.toInput())
                  .usingRecursiveComparison()
                  .isEqualTo(RawClient.inputOf(2, "of " + connection));
            });

    assertThat(read).isEqualTo(connections);
  }
}
