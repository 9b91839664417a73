package dev.tickgate.room;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.FrameMessage;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Nanos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A match from START to END: takes inputs and hashes, and seals frames. */
final class Play {
  private final RoomSpec spec;
  private final Seating seating;
  private final RoomStats stats;
  private final List<Effect> effects;
  private final ChecksumComparer checksums;
  private final long startByNanos;
  private final long endByNanos;
  private @Nullable Pacer pacer;
  private @Nullable MarginMeter margins;
  private long attendedSinceNanos;
  private int head;
  private long historyBytes;

  /** Begins at frame 0 or, for a room that comes from another node, at its head. */
  Play(
      RoomSpec spec,
      Seating seating,
      RoomStats stats,
      List<Effect> effects,
      int head,
      long historyBytes,
      long nowNanos) {
    this.spec = spec;
    this.seating = seating;
    this.stats = stats;
    this.effects = effects;
    this.head = head;
    this.historyBytes = historyBytes;
    Profile profile = spec.profile();
    int framesPerMinute = profile.tickRateMilliHz() * 60 / 1000;
    this.checksums = new ChecksumComparer(profile.maxPlayers(), head - framesPerMinute);
    this.startByNanos = nowNanos + profile.startTimeoutNanos();
    long playedNanos = Nanos.ofFrames(head, profile.tickRateMilliHz());
    this.endByNanos = nowNanos + spec.limits().maxMatchNanos() - playedNanos;
  }

  int head() {
    return head;
  }

  long historyBytes() {
    return historyBytes;
  }

  void onNewSeat(int slot) {
    announceMismatches();
    checksums.forget(slot);
  }

  void onConnected(int slot, long nowNanos) {
    if (seating.connectedCount() == 1) {
      attendedSinceNanos = nowNanos;
    }
    if (margins != null) {
      margins.forget(slot);
    }
  }

  /** Returns why the input is not allowed, or null. */
  @Nullable Refusal input(Occupant occupant, Input input, long nowNanos) {
    Profile profile = spec.profile();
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
    if (input.seq() - head > profile.maxInputLeadFrames()) {
      return Refusal.of(
          ErrorCode.BAD_REQUEST,
          "input "
              + input.seq()
              + " is more than maxInputLead ("
              + profile.maxInputLeadFrames()
              + " frames) ahead of the open frame, "
              + head);
    }
    if (occupant.offer(input, head) && pacer != null && margins != null) {
      margins.note(occupant.slot(), pacer.dueNanos(input.seq()) - nowNanos);
    }
    return null;
  }

  void checksum(Occupant occupant, Checksum checksum, long nowNanos) {
    checksums.report(occupant.slot(), checksum, head, nowNanos);
  }

  /** Does what is due. Returns why the match is over, or null. */
  @Nullable EndReason advance(long nowNanos) {
    if (seating.isAbandoned()) {
      while (!seating.occupants().isEmpty()) {
        seal(nowNanos);
      }
      return EndReason.EVERYONE_LEFT;
    }
    if (pacer == null && nowNanos >= firstFrameNanos()) {
      startClock(nowNanos);
    }
    if (pacer != null && margins != null) {
      int headBefore = head;
      sealDueFrames(pacer, nowNanos);
      margins.reportIfDue(seating.occupants(), head, head > headBefore, nowNanos, effects);
    }
    if (nowNanos >= checksums.announceNanos()) {
      announceMismatches();
    }
    return nowNanos >= endByNanos || isHistoryFull() ? EndReason.LIMIT_REACHED : null;
  }

  long nextDeadlineNanos() {
    long next = Math.min(endByNanos, checksums.announceNanos());
    if (pacer == null || margins == null) {
      return Math.min(next, firstFrameNanos());
    }
    next = Math.min(next, margins.deadlineNanos());
    return seating.connectedCount() == 0 ? next : Math.min(next, pacer.sealableNanos());
  }

  void announceMismatches() {
    checksums.takeMismatches().forEach(mismatch -> effects.add(new Effect.TellAll(mismatch)));
  }

  private long firstFrameNanos() {
    if (seating.connectedCount() == 0) {
      return NEVER;
    }
    boolean loading = head == 0 && seating.occupants().stream().anyMatch(Occupant::isLoading);
    return loading ? startByNanos : 0;
  }

  private void startClock(long nowNanos) {
    if (head == 0) {
      seating.occupants().stream().filter(o -> !o.isLoaded()).forEach(o -> o.setAwaited(false));
    }
    pacer = new Pacer(spec.profile(), head, nowNanos);
    margins = new MarginMeter(spec.profile().maxPlayers(), nowNanos);
  }

  private void sealDueFrames(Pacer pacer, long nowNanos) {
    pacer.observe(seating.occupants(), nowNanos);
    while (seating.connectedCount() > 0 && nowNanos >= pacer.sealableNanos() && !isHistoryFull()) {
      stats.frameSealed(
          nowNanos - Math.max(pacer.sealableNanos(), attendedSinceNanos), pacer.waitNanos());
      seal(nowNanos);
      pacer.onSealed(seating.occupants(), nowNanos);
    }
  }

  private void seal(long nowNanos) {
    byte[] bytes = Encoder.encode(new FrameMessage(new Frame(head, seating.sealEntries(head))));
    effects.add(new Effect.Sealed(head, bytes));
    checksums.onSealed(head, nowNanos);
    historyBytes += bytes.length;
    head++;
  }

  private boolean isHistoryFull() {
    return historyBytes >= spec.limits().maxMatchBytes();
  }
}
