package dev.tickgate.client.core;

import dev.tickgate.client.MatchState;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Events that wait for the game's next poll, however long that takes, within bounds. */
final class EventQueue {
  private static final int MAX_EVENTS = 4096;

  private final Deque<CoreEvent> events = new ArrayDeque<>();
  private MatchState announced = MatchState.CONNECTING;
  private MatchState delivered = MatchState.CONNECTING;
  private boolean startDelivered;

  /** Returns the state as far as the game has been told. */
  MatchState state() {
    return delivered;
  }

  boolean hasDeliveredStart() {
    return startDelivered;
  }

  void add(CoreEvent event) {
    if (events.size() == MAX_EVENTS) {
      take();
    }
    events.addLast(event);
  }

  void announce(MatchState state) {
    if (state != announced && announced != MatchState.CLOSED) {
      announced = state;
      add(new CoreEvent.StateChanged(state));
    }
  }

  /** The game has closed the match itself, and so needs no poll to know it. */
  void close() {
    if (delivered != MatchState.ENDED && delivered != MatchState.FAILED) {
      announce(MatchState.CLOSED);
      delivered = MatchState.CLOSED;
    }
  }

  @Nullable CoreEvent take() {
    CoreEvent event = events.pollFirst();
    if (event instanceof CoreEvent.StateChanged changed && delivered != MatchState.CLOSED) {
      delivered = changed.state();
      startDelivered |= delivered == MatchState.PLAYING;
    }
    return event;
  }

  /** Takes the events up to the start of play, and drops them. */
  void skipLobby() {
    while (delivered != MatchState.PLAYING && !events.isEmpty()) {
      take();
    }
  }
}
