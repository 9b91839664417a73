package dev.tickgate.room;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.server.Audience;
import dev.tickgate.protocol.wire.FrameWriter;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Pause;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Report;
import dev.tickgate.protocol.wire.Nanos;
import dev.tickgate.protocol.wire.Wire;
import dev.tickgate.room.pacing.FrameSealer;
import dev.tickgate.room.pacing.PauseState;
import dev.tickgate.room.results.ChecksumComparer;
import dev.tickgate.room.results.ConductLog;
import dev.tickgate.room.results.ResultCollector;
import dev.tickgate.room.seats.Occupant;
import dev.tickgate.room.seats.SeatTable;
import dev.tickgate.room.snapshots.SnapshotScheduler;
import org.jspecify.annotations.Nullable;

/** A match from START to END: takes what players send, and decides when the match is over. */
final class RunningMatch implements FrameSealer.Contents {
  // The first differences are the evidence; later ones mostly follow from them.
  private static final int KEPT_DESYNCS = 8;

  final FrameSealer sealer;
  final ResultCollector results;
  final PauseState pauses;
  final RoomBuffers buffers;
  private final RoomParts parts;
  private final Profile profile;
  private final SeatTable seatTable;
  private final ChecksumComparer checksums;
  private final String[] hashSenders;
  private final ConductLog conduct;
  private final ServerInputs serverInputs;
  private final SnapshotScheduler snapshots;
  private final long endByNanos;
  private boolean changed;

  /** Begins at frame 0 or, for a room that comes from another node, at its head. */
  RunningMatch(RoomParts parts, Checkpoint.PlayState state, Progress progress, long nowNanos) {
    this.parts = parts;
    this.profile = parts.spec().profile();
    this.seatTable = parts.seatTable();
    this.conduct = new ConductLog(state);
    this.results = new ResultCollector(parts, state.claims(), conduct);
    this.pauses = new PauseState(profile, state, nowNanos);
    this.serverInputs = new ServerInputs(state);
    this.hashSenders = new String[profile.maxPlayers()];
    this.snapshots = new SnapshotScheduler(parts);
    long knownWrong =
        seatTable.occupants().stream()
            .filter(o -> state.wrongAt().containsKey(o.player()))
            .mapToLong(o -> 1L << o.slot())
            .sum();
    this.checksums =
        new ChecksumComparer(
            profile,
            state.desyncedSlots(),
            knownWrong,
            () -> profile.refereeTimeoutNanos() > 0 || parts.referee().hasCome(),
            progress.head(),
            nowNanos);
    this.buffers = new RoomBuffers(seatTable, snapshots, checksums, serverInputs);
    long playedNanos = Nanos.ofFrames(progress.head(), profile.tickRateMilliHz());
    this.endByNanos = nowNanos + parts.spec().limits().maxMatchNanos() - playedNanos;
    this.sealer = new FrameSealer(parts, this, progress, nowNanos);
  }

  Checkpoint.PlayState state() {
    return new Checkpoint.PlayState(
        results.claims(),
        pauses.stage(),
        pauses.by(),
        serverInputs.waiting(),
        serverInputs.ids(),
        checksums.announced(),
        conduct.reportedAt(),
        conduct.wrongAt());
  }

  /** Returns whether anything that a checkpoint holds has changed since the last call. */
  boolean takeChanged() {
    boolean was = changed;
    changed = false;
    return was;
  }

  /**
   * A new player is not to answer for the hashes or the report of the slot's last one, and one who
   * comes back has no second vote.
   */
  void onNewSeat(Occupant occupant) {
    announceMismatches();
    checksums.forget(occupant.slot());
    results.strike(claim -> claim.slot() == occupant.slot());
    changed = true;
    strikeReport(occupant.player());
    conduct.onNewSeat(occupant.player());
  }

  void strikeReport(String player) {
    changed |= results.strike(claim -> claim.player().equals(player));
  }

  /** Before the end, seals what the admin API has been told is done. */
  void sealPromises(long nowNanos) {
    if (!serverInputs.waiting().isEmpty()
        || seatTable.occupants().stream().anyMatch(o -> o.leftReason() == LeftReason.KICKED)) {
      setPaused(Entry.SERVER_SLOT, false, nowNanos);
      sealer.sealOutOfTurn(nowNanos);
    }
  }

  /** Returns why the input is not allowed, or null. */
  @Nullable Refusal input(Occupant occupant, InputView input, long nowNanos) {
    if (input.payloadBytes() > profile.maxInputBytes()) {
      return Refusal.of(
          ErrorCode.TOO_LARGE,
          "input "
              + input.seq()
              + " has "
              + input.payloadBytes()
              + " bytes of payloads; the profile's maxInputBytes is "
              + profile.maxInputBytes());
    }
    if (input.seq() - sealer.head() > profile.maxInputLeadFrames()) {
      return Refusal.of(
          ErrorCode.BAD_REQUEST,
          "input "
              + input.seq()
              + " is more than maxInputLead ("
              + profile.maxInputLeadFrames()
              + " frames) ahead of the open frame, "
              + sealer.head());
    }
    sealer.onInput(occupant, input, nowNanos);
    return null;
  }

  /** Takes any other message that only a player of a running match can send. */
  void receive(ConnectionId connection, Occupant occupant, Message message, long nowNanos) {
    if (message instanceof Checksum checksum) {
      hashSenders[occupant.slot()] = occupant.player();
      checksums.report(occupant.slot(), checksum, sealer.head(), nowNanos);
    } else if (message instanceof Report report) {
      changed |= results.report(occupant, report.outcome(), sealer.head());
    } else if (message instanceof Pause pause) {
      onPause(connection, occupant, pause.paused(), nowNanos);
    } else {
      snapshots.receive(connection, message, nowNanos);
    }
  }

  void fromReferee(ConnectionId connection, Message message, long nowNanos) {
    if (message instanceof Checksum checksum) {
      checksums.reportTruth(checksum, sealer.head(), nowNanos);
    } else if (message instanceof Report report) {
      results.rule(report.outcome());
    } else {
      snapshots.receive(connection, message, nowNanos);
    }
  }

  boolean serverInput(String id, byte[] payload) {
    changed = true;
    return serverInputs.offer(id, payload);
  }

  void setPaused(int slot, boolean paused, long nowNanos) {
    if (paused) {
      pauses.pause(slot, nowNanos);
    } else if (pauses.isOn()) {
      if (pauses.stopsFrames()) {
        sealer.onUnpaused(nowNanos);
      }
      pauses.unpause(slot, nowNanos);
      // A pause is often a wait for a player who has dropped out.
      seatTable.extendHolds(nowNanos + profile.reconnectWindowNanos());
    }
    changed = true;
  }

  /** Does what is due. Returns why the match is over, or null. */
  @Nullable EndReason advance(long nowNanos) {
    boolean abandoned = seatTable.isAbandoned();
    if (abandoned || nowNanos >= pauses.endNanos()) {
      setPaused(Entry.SERVER_SLOT, false, nowNanos);
    }
    if (abandoned) {
      sealer.sealWhatRemains(nowNanos);
    }
    sealer.advance(nowNanos);
    snapshots.advance(checksums, nowNanos);
    if (nowNanos >= checksums.announceNanos()) {
      announceMismatches();
    }
    EndReason decided = results.advance(nowNanos);
    if (decided != null) {
      return decided;
    }
    return nowNanos >= endByNanos || sealer.isHistoryFull() ? EndReason.LIMIT_REACHED : null;
  }

  long nextDeadlineNanos() {
    long next =
        Math.min(endByNanos, Math.min(checksums.announceNanos(), sealer.nextDeadlineNanos()));
    next = Math.min(next, Math.min(pauses.endNanos(), snapshots.deadlineNanos()));
    return Math.min(next, results.deadlineNanos());
  }

  void announceMismatches() {
    for (HashMismatch mismatch : checksums.takeMismatches()) {
      parts.effects().add(new Effect.TellAll(Audience.LIVE, mismatch));
      Desync desync =
          new Desync(
              mismatch,
              mismatch.hashes().stream()
                  .map(
                      hash ->
                          hash.slot() == Wire.REFEREE_SLOT
                              ? parts.referee().name()
                              : hashSenders[hash.slot()])
                  .toList());
      desync.wrong().forEach(player -> conduct.onWrong(player, mismatch.seq()));
      parts.effects().add(new Effect.Desynced(desync));
      parts.delay().onDesync(mismatch);
      if (parts.desyncs().size() < KEPT_DESYNCS) {
        parts.desyncs().add(desync);
      }
      changed = true;
    }
  }

  @Override
  public boolean isHeld() {
    return pauses.stopsFrames();
  }

  @Override
  public void addEntries(FrameWriter entries, int frame, long nowNanos) {
    snapshots.beforeSealing(frame, nowNanos);
    changed |= pauses.sealResume(entries);
    seatTable.sealInto(entries, frame);
    changed |= serverInputs.sealInto(entries);
    changed |= pauses.sealPause(entries);
  }

  @Override
  public void onSealed(int frame, boolean paced, long nowNanos) {
    checksums.onSealed(frame, nowNanos);
    if (paced) {
      parts.delay().tick();
    }
  }

  private void onPause(ConnectionId connection, Occupant occupant, boolean paused, long nowNanos) {
    if (paused == pauses.isOn()) {
      return;
    }
    String objection = pauses.objection(occupant, paused);
    if (objection != null) {
      parts.decline(connection, Wire.PAUSE, objection);
      return;
    }
    if (paused) {
      occupant.usePauses(1);
    }
    setPaused(occupant.slot(), paused, nowNanos);
  }
}
