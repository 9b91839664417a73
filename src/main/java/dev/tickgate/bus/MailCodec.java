package dev.tickgate.bus;

import static dev.tickgate.store.ClusterFormat.readMessage;
import static dev.tickgate.store.ClusterFormat.writeMessage;

import dev.tickgate.protocol.server.Audience;
import dev.tickgate.protocol.server.FramePage;
import dev.tickgate.protocol.server.KeptMessage;
import dev.tickgate.protocol.server.Reattachment;
import dev.tickgate.protocol.wire.Decoder;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.store.ClusterFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of mail between nodes: a tag, then fields. A tag that this release lacks is skipped.
 */
final class MailCodec {
  private static final int FROM_CLIENT = 1;
  private static final int JOIN = 2;
  private static final int FETCH = 3;
  private static final int CLOSED = 4;
  private static final int FETCH_SNAPSHOT = 5;
  private static final int FROM_ADMIN = 6;
  private static final int REQUEST = 7;
  private static final int ATTACH = 8;
  private static final int INPUTS = 9;
  private static final int SEALED = 64;
  private static final int ADMITTED = 65;
  private static final int MISROUTED = 66;
  private static final int DISMISSED = 67;
  private static final int TO_ONE = 68;
  private static final int FETCHED = 69;
  private static final int TO_ALL = 70;
  private static final int RELEASED = 71;
  private static final int FETCHED_SNAPSHOT = 72;
  private static final int ANSWERED = 73;
  private static final int CONFIRMED = 74;
  private static final int INPUTS_SEALED = 75;
  private static final int FULL = 76;
  private static final int REFERRED = 77;

  private MailCodec() {}

  static void write(WireWriter out, Object mail) {
    if (mail instanceof ToGateway.Sealed m) {
      out.u8(SEALED).str(m.match()).bool(m.delayed()).uint(m.seq()).bytes(m.bytes());
    } else if (mail instanceof ToHost.Inputs m) {
      out.u8(INPUTS).bytes(m.packed());
    } else if (mail instanceof ToHost.FromClient m) {
      writeMessage(out.u8(FROM_CLIENT).int64(m.connection()), m.message());
    } else if (mail instanceof ToGateway.ToOne m) {
      writeMessage(out.u8(TO_ONE).int64(m.connection()), m.message());
    } else if (mail instanceof ToHost.Join m) {
      writeMessage(out.u8(JOIN).int64(m.connection()), m.hello());
      TicketCodec.write(out, m.ticket());
      TicketCodec.write(out.str(m.room()).str(m.choice().name()), m.rematch());
      out.bool(m.moved()).str(m.peer().address()).str(m.peer().transport());
    } else if (mail instanceof ToGateway.InputsSealed m) {
      out.u8(INPUTS_SEALED).str(m.match()).list(m.nextInputs(), out::uint);
    } else if (mail instanceof ToHost.Request m) {
      write(out.u8(REQUEST).int64(m.connection()), m.kept());
    } else if (mail instanceof ToGateway.Confirmed m) {
      out.u8(CONFIRMED).int64(m.connection()).uint(m.number());
    } else if (mail instanceof ToHost.Attach m) {
      writeMessage(out.u8(ATTACH).int64(m.connection()), m.request().hello());
      TicketCodec.write(out, m.request().ticket());
      out.uint(m.request().desyncsFrom()).list(m.request().uncommitted(), kept -> write(out, kept));
      out.str(m.peer().address()).str(m.peer().transport());
    } else if (mail instanceof ToHost.FetchSnapshot m) {
      out.u8(FETCH_SNAPSHOT).int64(m.connection()).uint(m.seq()).uint(m.offset());
    } else if (mail instanceof ToGateway.FetchedSnapshot m) {
      out.u8(FETCHED_SNAPSHOT).int64(m.connection()).bytes(m.piece());
    } else if (mail instanceof ToHost.FromAdmin m) {
      AdminCallCodec.write(out.u8(FROM_ADMIN).int64(m.connection()), m.call());
    } else if (mail instanceof ToGateway.Answered m) {
      out.u8(ANSWERED).int64(m.connection()).uint(m.answer().status()).bytes(m.answer().body());
    } else if (mail instanceof ToHost.Fetch m) {
      out.u8(FETCH).int64(m.connection()).uint(m.from()).uint(m.count());
    } else if (mail instanceof ToHost.Closed m) {
      out.u8(CLOSED).int64(m.connection());
    } else if (mail instanceof ToGateway.Admitted m) {
      writeMessage(out.u8(ADMITTED).int64(m.connection()), m.welcome());
      writeMessage(out, m.start());
      writeMessage(out, m.end());
    } else if (mail instanceof ToGateway.Misrouted m) {
      out.u8(MISROUTED).int64(m.connection()).bool(m.noSeat());
    } else if (mail instanceof ToGateway.Referred m) {
      TicketCodec.write(out.u8(REFERRED).int64(m.connection()), m.referral());
    } else if (mail instanceof ToGateway.Full m) {
      writeMessage(out.u8(FULL).int64(m.connection()), m.refusal());
    } else if (mail instanceof ToGateway.Dismissed m) {
      writeMessage(out.u8(DISMISSED).int64(m.connection()), m.refusal());
    } else if (mail instanceof ToGateway.Fetched m) {
      out.u8(FETCHED)
          .int64(m.connection())
          .uint(m.page().from())
          .uint(m.page().count())
          .bytes(m.page().bytes());
    } else if (mail instanceof ToGateway.ToAll m) {
      writeMessage(out.u8(TO_ALL).str(m.match()).str(m.audience().name()), m.message());
    } else if (mail instanceof ToGateway.Released) {
      out.u8(RELEASED);
    } else {
      throw new IllegalArgumentException("no mail: " + mail);
    }
  }

  static Optional<Object> read(WireReader in) {
    return Optional.ofNullable(
        switch (in.u8("tag")) {
          case SEALED ->
              new ToGateway.Sealed(
                  in.str("match"), in.bool("delayed"), in.uint("seq"), in.bytes("frame"));
          case INPUTS -> new ToHost.Inputs(in.bytes("inputs"));
          case FROM_CLIENT ->
              new ToHost.FromClient(
                  connection(in), ClusterFormat.readRecord(in, Decoder::fromClient));
          case TO_ONE ->
              new ToGateway.ToOne(
                  connection(in), ClusterFormat.readRecord(in, Decoder::fromServer));
          case JOIN ->
              new ToHost.Join(
                  connection(in),
                  (Hello) ClusterFormat.readRecord(in, Decoder::fromClient),
                  TicketCodec.ticket(in),
                  in.str("room"),
                  RoomChoice.valueOf(in.str("choice")),
                  TicketCodec.rematch(in),
                  in.bool("moved"),
                  peer(in));
          case INPUTS_SEALED ->
              new ToGateway.InputsSealed(
                  in.str("match"), in.list("nextInputs", () -> in.uint("nextInput")));
          case REQUEST -> new ToHost.Request(connection(in), kept(in));
          case CONFIRMED -> new ToGateway.Confirmed(connection(in), in.uint("number"));
          case ATTACH ->
              new ToHost.Attach(
                  connection(in),
                  new Reattachment(
                      (Hello) ClusterFormat.readRecord(in, Decoder::fromClient),
                      TicketCodec.ticket(in),
                      in.uint("desyncsFrom"),
                      in.list("uncommitted", () -> kept(in))),
                  peer(in));
          case FETCH_SNAPSHOT ->
              new ToHost.FetchSnapshot(connection(in), in.uint("seq"), in.uint("offset"));
          case FETCHED_SNAPSHOT -> new ToGateway.FetchedSnapshot(connection(in), in.bytes("piece"));
          case FROM_ADMIN -> adminCall(connection(in), AdminCallCodec.read(in));
          case ANSWERED ->
              new ToGateway.Answered(
                  connection(in), new AdminReply(in.uint("status"), in.bytes("body")));
          case FETCH -> new ToHost.Fetch(connection(in), in.uint("from"), in.uint("count"));
          case CLOSED -> new ToHost.Closed(connection(in));
          case ADMITTED ->
              new ToGateway.Admitted(
                  connection(in),
                  (Welcome) ClusterFormat.readRecord(in, Decoder::fromServer),
                  readMessage(in, Decoder::fromServer, Start.class),
                  readMessage(in, Decoder::fromServer, End.class));
          case MISROUTED -> new ToGateway.Misrouted(connection(in), in.bool("noSeat"));
          case REFERRED -> new ToGateway.Referred(connection(in), TicketCodec.referral(in));
          case FULL ->
              new ToGateway.Full(
                  connection(in), (Refusal) ClusterFormat.readRecord(in, Decoder::fromServer));
          case DISMISSED ->
              new ToGateway.Dismissed(
                  connection(in), readMessage(in, Decoder::fromServer, Refusal.class));
          case FETCHED ->
              new ToGateway.Fetched(
                  connection(in),
                  new FramePage(in.uint("from"), in.uint("count"), in.bytes("frames")));
          case TO_ALL ->
              new ToGateway.ToAll(
                  in.str("match"),
                  Audience.valueOf(in.str("audience")),
                  ClusterFormat.readRecord(in, Decoder::fromServer));
          case RELEASED -> new ToGateway.Released();
          default -> null;
        });
  }

  private static ToHost.@Nullable FromAdmin adminCall(long id, @Nullable AdminCall call) {
    return call == null ? null : new ToHost.FromAdmin(id, call);
  }

  private static Peer peer(WireReader in) {
    return new Peer(in.str("address"), in.str("transport"));
  }

  private static void write(WireWriter out, KeptMessage kept) {
    writeMessage(out.uint(kept.number()), kept.message());
  }

  private static KeptMessage kept(WireReader in) {
    return new KeptMessage(in.uint("number"), ClusterFormat.readRecord(in, Decoder::fromClient));
  }

  private static long connection(WireReader in) {
    return in.int64("connection");
  }
}
