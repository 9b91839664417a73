package dev.tickgate.room.pacing;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.wire.FrameWriter;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.Profile;
import dev.tickgate.room.seats.Occupant;
import org.jspecify.annotations.Nullable;

/**
 * Whether a match is paused, and by whom. Frames record each change, so all stop at the same one.
 */
public final class PauseState {
  private final Profile profile;
  private PauseStage stage;
  private int by;
  private long endNanos;

  public PauseState(Profile profile, Checkpoint.PlayState state, long nowNanos) {
    this.profile = profile;
    enter(state.pause(), state.pausedBy(), nowNanos);
  }

  public PauseStage stage() {
    return stage;
  }

  public int by() {
    return by;
  }

  /** Returns whether a pause has been granted, sealed or not. */
  public boolean isOn() {
    return stage == PauseStage.PAUSING || stage == PauseStage.PAUSED;
  }

  public boolean stopsFrames() {
    return stage == PauseStage.PAUSED;
  }

  /** Returns when a player's pause runs out. */
  public long endNanos() {
    return endNanos;
  }

  /** Returns why this player may not do that, or null. */
  public @Nullable String objection(Occupant player, boolean pause) {
    if (!pause) {
      return by == Entry.SERVER_SLOT
          ? "the operator has paused the match, and only the operator can resume it"
          : null;
    }
    return player.pausesUsed() < profile.maxPauses()
        ? null
        : "this seat has no pause left; the profile's maxPauses is " + profile.maxPauses();
  }

  public void pause(int slot, long nowNanos) {
    boolean framesSayPaused = stage == PauseStage.PAUSED || stage == PauseStage.RESUMING;
    enter(framesSayPaused ? PauseStage.PAUSED : PauseStage.PAUSING, slot, nowNanos);
  }

  public void unpause(int slot, long nowNanos) {
    enter(stopsFrames() ? PauseStage.RESUMING : PauseStage.RUNNING, slot, nowNanos);
  }

  /** Ends a frame. Returns whether the stage has changed. */
  public boolean sealPause(FrameWriter entries) {
    if (stage == PauseStage.PAUSING) {
      entries.add(Entry.paused(by));
      stage = PauseStage.PAUSED;
      return true;
    }
    return false;
  }

  /** Begins a frame. Returns whether the stage has changed. */
  public boolean sealResume(FrameWriter entries) {
    if (stage == PauseStage.RESUMING) {
      entries.add(Entry.resumed(by));
      stage = PauseStage.RUNNING;
      return true;
    }
    return false;
  }

  private void enter(PauseStage next, int slot, long nowNanos) {
    stage = next;
    by = slot;
    endNanos =
        isOn() && slot != Entry.SERVER_SLOT ? nowNanos + profile.maxPauseLengthNanos() : NEVER;
  }
}
