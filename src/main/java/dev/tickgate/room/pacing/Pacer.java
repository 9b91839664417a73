package dev.tickgate.room.pacing;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.wire.Nanos;
import dev.tickgate.room.Profile;
import dev.tickgate.room.seats.Occupant;
import java.util.List;

/**
 * Decides when the open frame may be sealed: when due, and under strict pacing after its inputs.
 */
final class Pacer {
  // Players have waited through the takeover already, and must not wait for a place in the tick
  // too.
  private static final long TAKEOVER_HEAD_START_NANOS = MILLISECONDS.toNanos(25);

  private final Profile profile;
  private final FrameClock clock;
  private final StallBudget stalls;
  private int openFrame;
  private long dueAndOpenNanos;
  private long waitLimitNanos;
  private long inputsCompleteNanos;

  Pacer(Profile profile, TickStagger stagger, int openFrame, long nowNanos) {
    this.profile = profile;
    this.clock =
        new FrameClock(
            profile.tickRateMilliHz(),
            stagger,
            openFrame,
            openFrame == 0 ? nowNanos : nowNanos - TAKEOVER_HEAD_START_NANOS);
    this.stalls = new StallBudget(profile.stallBudgetNanos());
    open(openFrame, nowNanos);
  }

  long dueNanos(int frame) {
    return clock.dueNanos(frame);
  }

  long dueAndOpenNanos() {
    return dueAndOpenNanos;
  }

  long waitedNanos(long nowNanos) {
    return nowNanos - dueAndOpenNanos;
  }

  /** Looks at who has sent what. Call it after inputs or seats have changed. */
  void observe(List<Occupant> occupants, long nowNanos) {
    if (waitLimitNanos == 0) {
      return;
    }
    for (Occupant occupant : occupants) {
      if (occupant.holdsUp(openFrame)) {
        inputsCompleteNanos = NEVER;
        return;
      }
    }
    inputsCompleteNanos = Math.min(inputsCompleteNanos, nowNanos);
  }

  /** Returns when the open frame can be sealed, if nothing changes. */
  long sealableNanos() {
    return Math.min(
        Math.max(dueAndOpenNanos, inputsCompleteNanos),
        Nanos.after(dueAndOpenNanos, waitLimitNanos));
  }

  /** Returns how long the open frame is held back for inputs, if nothing changes. */
  long waitNanos() {
    return sealableNanos() - dueAndOpenNanos;
  }

  /** Books the open frame as sealed and opens the next. */
  void onSealed(List<Occupant> occupants, long nowNanos) {
    if (waitNanos() > 0) {
      for (Occupant occupant : occupants) {
        // Added up, as a nearly spent stall budget cuts every single wait short of the timeout.
        if (occupant.holdsUp(openFrame)
            && occupant.addSilentWait(waitNanos()) >= profile.inputTimeoutNanos()) {
          occupant.setAwaited(false);
        }
      }
    }
    stalls.add(sealableNanos(), waitNanos());
    clock.onSealed(openFrame, nowNanos);
    open(openFrame + 1, nowNanos);
    observe(occupants, nowNanos);
  }

  /**
   * Has the open frame fall due now, or at its next place in the {@link TickStagger}, with nothing
   * to make up.
   */
  void restart(long nowNanos) {
    clock.moveTo(openFrame, nowNanos);
    open(openFrame, nowNanos);
  }

  private void open(int frame, long nowNanos) {
    openFrame = frame;
    dueAndOpenNanos = Math.max(clock.dueNanos(frame), nowNanos);
    inputsCompleteNanos = NEVER;
    waitLimitNanos =
        profile.pacing() == Pacing.FIXED
            ? 0
            : Math.min(profile.inputTimeoutNanos(), stalls.allowanceAt(dueAndOpenNanos));
  }
}
