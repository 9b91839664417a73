package dev.tickgate.room;

/** Takes what a room measures about itself. */
public interface RoomStats {
  /**
   * Notes a sealed frame.
   *
   * @param latenessNanos how long after it could have been the frame was sealed
   * @param waitNanos how long strict pacing held it back for inputs
   */
  void frameSealed(long latenessNanos, long waitNanos);

  void lateInput();

  void droppedInput();
}
