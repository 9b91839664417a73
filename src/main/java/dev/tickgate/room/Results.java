package dev.tickgate.room;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.protocol.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The players' reports of the outcome, and when they end the match. */
final class Results {
  private final long timeoutNanos;
  private final Seating seating;
  private final SortedMap<Integer, Verdict.Claim> bySlot = new TreeMap<>();
  private long closingNanos = NEVER;

  Results(Profile profile, Seating seating, List<Verdict.Claim> claims) {
    this.timeoutNanos = profile.resultTimeoutNanos();
    this.seating = seating;
    claims.forEach(claim -> bySlot.put(claim.slot(), claim));
  }

  List<Verdict.Claim> claims() {
    return List.copyOf(bySlot.values());
  }

  /** Returns false for a seat that has reported before. */
  boolean report(Occupant occupant, byte[] outcome) {
    return bySlot.putIfAbsent(
            occupant.slot(), new Verdict.Claim(occupant.slot(), occupant.player(), outcome))
        == null;
  }

  /** Removes the reports that pass the test. Returns whether there were any. */
  boolean strike(Predicate<Verdict.Claim> test) {
    return bySlot.values().removeIf(test);
  }

  /** Returns when to give the verdict, as the seats now stand. */
  long closingNanos(long nowNanos) {
    if (bySlot.isEmpty()) {
      closingNanos = NEVER;
      return NEVER;
    }
    int missing = 0;
    boolean missingConnected = false;
    for (Occupant occupant : seating.occupants()) {
      if (isMissing(occupant)) {
        missing++;
        missingConnected |= occupant.isPresent();
      }
    }
    // A few liars must not be able to end a match that the rest are still playing.
    boolean enough =
        bySlot.size() >= missing || (!missingConnected && seating.connectedCount() > 0);
    closingNanos =
        enough ? Math.min(closingNanos, nowNanos + (missing == 0 ? 0 : timeoutNanos)) : NEVER;
    return closingNanos;
  }

  /** Returns the last answer of {@link #closingNanos}. */
  long deadlineNanos() {
    return closingNanos;
  }

  Verdict verdict() {
    List<Verdict.Claim> claims = claims();
    boolean same =
        claims.stream().allMatch(claim -> Arrays.equals(claim.outcome(), claims.get(0).outcome()));
    Verdict.Kind ofSeveral = same ? Verdict.Kind.AGREED : Verdict.Kind.DISPUTED;
    return new Verdict(
        claims.size() == 1 ? Verdict.Kind.SINGLE_WITNESS : ofSeveral,
        claims,
        seating.occupants().stream().filter(this::isMissing).map(Occupant::player).toList());
  }

  private boolean isMissing(Occupant occupant) {
    return !occupant.isGivenUp() && !bySlot.containsKey(occupant.slot());
  }
}
