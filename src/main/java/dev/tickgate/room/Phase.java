package dev.tickgate.room;

/** Where a room is in its life. It only moves forward. */
public enum Phase {
  /** Gathering players. */
  WAITING,
  /** START has gone out. */
  RUNNING,
  /** Over, and kept only so that late readers can fetch the last frames. */
  ENDED
}
