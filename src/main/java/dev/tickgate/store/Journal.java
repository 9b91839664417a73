package dev.tickgate.store;

import dev.tickgate.protocol.wire.FramePage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What one host has committed. Only that host's thread calls it. */
public interface Journal {
  /**
   * Completes once the changes would survive this host. Only one commit is in flight at a time. A
   * checkpoint with an END frees its room's name before this completes.
   */
  CompletableFuture<?> commit(List<MatchChange> changes);

  /** Reads committed frames: at most {@code count} and one page. Empty if they are not kept. */
  CompletableFuture<Optional<FramePage>> read(String match, int from, int count);
}
