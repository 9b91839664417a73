package dev.tickgate.room;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.protocol.wire.Message.Welcome;

/**
 * All that is fixed about a match when its room is made.
 *
 * @param quick whether quick match made the room, and so may fill it
 */
public record RoomSpec(
    String match, String name, boolean quick, long seed, Profile profile, RoomLimits limits) {
  Welcome welcome(String player, int slot, int nextInput, int head) {
    return new Welcome(
        match,
        name,
        slot,
        nextInput,
        head,
        profile.tickRateMilliHz(),
        profile.pacing(),
        profile.maxPlayers(),
        profile.maxInputBytes(),
        profile.maxInputLeadFrames(),
        profile.lateWindowFrames(),
        (int) NANOSECONDS.toMillis(limits.idleTimeoutNanos()),
        (int) NANOSECONDS.toMillis(profile.reconnectWindowNanos()),
        player);
  }
}
