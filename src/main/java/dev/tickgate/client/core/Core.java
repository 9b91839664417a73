package dev.tickgate.client.core;

import dev.tickgate.client.MatchState;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Welcome;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a game sees of a match, live or replayed. {@link ClientCore}'s contract holds for both. */
public interface Core {
  List<Frame> poll(long nowNanos);

  @Nullable CoreEvent nextEvent();

  MatchState state();

  boolean hasReportedStart();

  Welcome welcome();

  Start start();

  Optional<End> end();

  Optional<Failure> failure();

  double alpha();

  /** Returns the number of the frame that the game gets next. */
  int nextFrame();

  /** Returns how many frames are known to exist. */
  int head();

  int framesBehind();

  void leave(long nowNanos);
}
