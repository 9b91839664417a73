package dev.tickgate.store;

import static dev.tickgate.store.Format.readMessage;
import static dev.tickgate.store.Format.readRecord;
import static dev.tickgate.store.Format.writeMessage;
import static dev.tickgate.store.Format.writeRecord;
import static java.util.Objects.requireNonNull;

import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.wire.Decoder;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.Credential;
import dev.tickgate.room.Profile;
import dev.tickgate.room.Progress;
import dev.tickgate.room.RoomLimits;
import dev.tickgate.room.RoomSpec;
import org.jspecify.annotations.Nullable;

/** The stored form of a room's checkpoint and progress. */
public final class CheckpointCodec {
  private static final int NOT_LEFT = 255;

  private CheckpointCodec() {}

  public static byte[] encode(Checkpoint checkpoint) {
    WireWriter out = Format.writer();
    writeRecord(out, fields -> write(fields, checkpoint.spec()));
    writeMessage(out, checkpoint.start());
    writeMessage(out, checkpoint.end());
    out.list(checkpoint.seats(), seat -> writeRecord(out, fields -> write(fields, seat)));
    out.list(
        checkpoint.formerSeats(),
        seat ->
            writeRecord(
                out,
                fields ->
                    write(fields.u8(seat.slot()).str(seat.player()), seat.credential())
                        .uint(seat.nextInput())));
    return out.list(checkpoint.spectators(), credential -> write(out, credential)).toBytes();
  }

  public static Checkpoint checkpoint(byte[] bytes) {
    WireReader in = Format.reader(bytes);
    return new Checkpoint(
        readRecord(in, CheckpointCodec::spec),
        readMessage(in, Decoder::fromServer, Start.class),
        readMessage(in, Decoder::fromServer, End.class),
        in.list("seats", () -> readRecord(in, CheckpointCodec::seat)),
        in.list(
            "formerSeats",
            () ->
                readRecord(
                    in,
                    f ->
                        new Checkpoint.FormerSeat(
                            f.u8("slot"), f.str("player"), credential(f), f.uint("nextInput")))),
        in.list("spectators", () -> credential(in)));
  }

  public static byte[] encode(Progress progress) {
    WireWriter out =
        Format.writer()
            .uint(progress.head())
            .int64(progress.historyBytes())
            .uint(progress.nextInputs().length);
    for (int nextInput : progress.nextInputs()) {
      out.uint(nextInput);
    }
    return out.toBytes();
  }

  public static Progress progress(byte[] bytes) {
    WireReader in = Format.reader(bytes);
    return new Progress(
        in.uint("head"),
        in.int64("historyBytes"),
        in.list("nextInputs", () -> in.uint("nextInput")).stream()
            .mapToInt(Integer::intValue)
            .toArray());
  }

  private static void write(WireWriter out, RoomSpec spec) {
    Profile p = spec.profile();
    RoomLimits limits = spec.limits();
    out.str(spec.match()).str(spec.name()).bool(spec.quick()).int64(spec.seed());
    out.str(p.name())
        .u8(p.maxPlayers())
        .u8(p.minPlayers())
        .bool(p.dropIn())
        .uint(p.tickRateMilliHz())
        .bool(p.pacing() == Pacing.FIXED);
    out.int64(p.inputTimeoutNanos())
        .int64(p.stallBudgetNanos())
        .int64(p.lateInputWindowNanos())
        .int64(p.maxInputLeadNanos());
    out.uint(p.maxInputBytes())
        .int64(p.fillTimeoutNanos())
        .int64(p.waitTimeoutNanos())
        .int64(p.waitingSeatHoldNanos());
    out.int64(p.startTimeoutNanos()).int64(p.reconnectWindowNanos()).int64(p.endedMatchHoldNanos());
    out.uint(limits.maxSpectators())
        .int64(limits.maxMatchNanos())
        .int64(limits.maxMatchBytes())
        .int64(limits.idleTimeoutNanos());
  }

  private static RoomSpec spec(WireReader in) {
    return new RoomSpec(
        in.str("match"),
        in.str("room"),
        in.bool("quick"),
        in.int64("seed"),
        new Profile(
            in.str("profile"),
            in.u8("maxPlayers"),
            in.u8("minPlayers"),
            in.bool("dropIn"),
            in.uint("tickRate"),
            in.bool("pacing") ? Pacing.FIXED : Pacing.STRICT,
            in.int64("inputTimeout"),
            in.int64("stallBudget"),
            in.int64("lateInputWindow"),
            in.int64("maxInputLead"),
            in.uint("maxInputBytes"),
            in.int64("fillTimeout"),
            in.int64("waitTimeout"),
            in.int64("waitingSeatHold"),
            in.int64("startTimeout"),
            in.int64("reconnectWindow"),
            in.int64("endedMatchHold")),
        new RoomLimits(
            in.uint("maxSpectators"),
            in.int64("maxMatchLength"),
            in.int64("maxMatchBytes"),
            in.int64("idleTimeout")));
  }

  private static void write(WireWriter out, Checkpoint.SeatState seat) {
    write(out.bytes(Encoder.seatFields(seat.asJoined())), seat.credential());
    out.bool(seat.awaited()).bool(seat.joinSealed()).bool(seat.shownConnected());
    out.u8(seat.leftReason() == null ? NOT_LEFT : seat.leftReason().code());
    out.list(seat.lastInputs(), input -> writeMessage(out, input));
  }

  private static Checkpoint.SeatState seat(WireReader in) {
    return new Checkpoint.SeatState(
        readRecord(in, Decoder::seatFields),
        credential(in),
        in.bool("awaited"),
        in.bool("joinSealed"),
        in.bool("shownConnected"),
        leftReason(in.u8("leftReason")),
        in.list(
            "lastInputs", () -> requireNonNull(readMessage(in, Decoder::fromClient, Input.class))));
  }

  private static @Nullable LeftReason leftReason(int code) {
    return code == NOT_LEFT ? null : LeftReason.of(code);
  }

  private static WireWriter write(WireWriter out, Credential credential) {
    return out.int64(credential.high()).int64(credential.low());
  }

  private static Credential credential(WireReader in) {
    return new Credential(in.int64("credential"), in.int64("credential"));
  }
}
