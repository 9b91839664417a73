package dev.tickgate.room;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.SlotHash;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares the players' state hashes for the frames of the last minute. */
final class ChecksumComparer {
  private static final long WINDOW_NANOS = MINUTES.toNanos(1);
  private static final long MARK_SPACING_NANOS = MILLISECONDS.toNanos(250);
  // The other players' hashes are usually on their way, and show who is the odd one out.
  private static final long GATHER_NANOS = MILLISECONDS.toNanos(200);

  /** One hash for one frame, and the slots that reported it, as bits. */
  private static final class Claim {
    final byte[] hash;
    long slots;

    Claim(byte[] hash) {
      this.hash = hash;
    }
  }

  /** Every frame up to {@code frame} was sealed by {@code sealedNanos}. */
  private record Mark(int frame, long sealedNanos) {}

  private final NavigableMap<Integer, List<Claim>> claimsByFrame = new TreeMap<>();
  private final Deque<Mark> marks = new ArrayDeque<>(1);
  private final Map<Integer, List<Claim>> toAnnounce = new TreeMap<>();
  private final long[] knownToDiffer;
  private @Nullable Mark lastSealed;
  private int oldestFrame;
  private long announceNanos = NEVER;

  ChecksumComparer(int maxPlayers, int oldestFrame) {
    this.knownToDiffer = new long[maxPlayers];
    this.oldestFrame = oldestFrame;
  }

  void onSealed(int frame, long nowNanos) {
    if (lastSealed != null
        && (marks.isEmpty() || nowNanos - marks.getLast().sealedNanos() >= MARK_SPACING_NANOS)) {
      marks.addLast(lastSealed);
    }
    lastSealed = new Mark(frame, nowNanos);
    forgetOldFrames(nowNanos);
  }

  void report(int slot, Checksum checksum, int head, long nowNanos) {
    forgetOldFrames(nowNanos);
    if (checksum.seq() < oldestFrame || checksum.seq() >= head) {
      return;
    }
    List<Claim> claims = claimsByFrame.computeIfAbsent(checksum.seq(), seq -> new ArrayList<>(1));
    long bit = 1L << slot;
    long differing = 0;
    Claim same = null;
    for (Claim claim : claims) {
      if ((claim.slots & bit) != 0) {
        return;
      } else if (Arrays.equals(claim.hash, checksum.hash())) {
        same = claim;
      } else {
        differing |= claim.slots;
      }
    }
    if (same == null) {
      same = new Claim(checksum.hash());
      claims.add(same);
    }
    same.slots |= bit;
    if ((differing & ~knownToDiffer[slot]) != 0) {
      knownToDiffer[slot] |= differing;
      for (int other = 0; other < knownToDiffer.length; other++) {
        knownToDiffer[other] |= ((differing >>> other) & 1) << slot;
      }
      toAnnounce.put(checksum.seq(), claims);
      announceNanos = Math.min(announceNanos, nowNanos + GATHER_NANOS);
    }
  }

  /** Clears a slot for a new player, who is not to answer for the last one's hashes. */
  void forget(int slot) {
    long others = ~(1L << slot);
    claimsByFrame.values().forEach(claims -> claims.forEach(claim -> claim.slots &= others));
    Arrays.setAll(knownToDiffer, other -> other == slot ? 0 : knownToDiffer[other] & others);
  }

  boolean differAt(int frame) {
    return claimsByFrame.getOrDefault(frame, List.of()).stream()
            .filter(claim -> claim.slots != 0)
            .count()
        > 1;
  }

  long announceNanos() {
    return announceNanos;
  }

  List<HashMismatch> takeMismatches() {
    List<HashMismatch> mismatches = new ArrayList<>();
    toAnnounce.forEach((seq, claims) -> mismatches.add(new HashMismatch(seq, bySlot(claims))));
    toAnnounce.clear();
    announceNanos = NEVER;
    return mismatches;
  }

  private List<SlotHash> bySlot(List<Claim> claims) {
    List<SlotHash> hashes = new ArrayList<>();
    for (int slot = 0; slot < knownToDiffer.length; slot++) {
      for (Claim claim : claims) {
        if (((claim.slots >>> slot) & 1) != 0) {
          hashes.add(new SlotHash(slot, claim.hash));
        }
      }
    }
    return hashes;
  }

  private void forgetOldFrames(long nowNanos) {
    while (!marks.isEmpty() && isOld(marks.getFirst(), nowNanos)) {
      forgetThrough(marks.removeFirst().frame());
    }
    if (lastSealed != null && isOld(lastSealed, nowNanos)) {
      forgetThrough(lastSealed.frame());
    }
  }

  private void forgetThrough(int frame) {
    oldestFrame = frame + 1;
    claimsByFrame.headMap(frame, true).clear();
  }

  private static boolean isOld(Mark mark, long nowNanos) {
    return nowNanos - mark.sealedNanos() > WINDOW_NANOS;
  }
}
