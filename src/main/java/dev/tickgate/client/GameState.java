package dev.tickgate.client;

import dev.tickgate.client.core.CoreEvent;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The game's side of snapshots and of seeking. It runs game code, and so only on the game's thread.
 */
final class GameState {
  private static final Logger LOG = Logger.getLogger(Match.class.getName());

  private final Restorable game;
  private final byte @Nullable [] beforeFirstFrame;

  GameState(Restorable game, boolean isNew) {
    this.game = game;
    this.beforeFirstFrame = isNew ? game.save() : null;
  }

  static byte[] bytesOf(long hash) {
    return ByteBuffer.allocate(Long.BYTES).putLong(hash).array();
  }

  byte[] hash() {
    return bytesOf(game.stateHash());
  }

  byte[] save() {
    return game.save().clone();
  }

  /** Returns whether the game now has that state. If not, it is as new. */
  boolean take(CoreEvent.SnapshotArrived snapshot) {
    String fault;
    try {
      game.restore(snapshot.state());
      if (Arrays.equals(hash(), snapshot.info().hash())) {
        return true;
      }
      fault = "its hash is not the one that the players agreed on";
    } catch (RuntimeException e) {
      fault = e.toString();
    }
    LOG.log(Level.WARNING, "Running every frame, as the snapshot is of no use: {0}", fault);
    rewind();
    return false;
  }

  void rewind() {
    if (beforeFirstFrame == null) {
      throw new IllegalStateException(
          "going back needs a call of useSnapshots before the first frame");
    }
    game.restore(beforeFirstFrame.clone());
  }
}
