package dev.tickgate.client;

import java.util.Optional;

/**
 * Joins matches.
 *
 * <pre>{@code
 * try (Match match = Tickgate.join("tcp://localhost:7700", JoinOptions.player("ann").room("duel"))) {
 *   Game game = new Game(match.seed(), match.seats());
 *   match.ready();
 *   while (!match.isOver()) {
 *     for (Frame frame : match.poll()) game.step(frame);
 *     game.draw(match.alpha());
 *   }
 * }
 * }</pre>
 */
public final class Tickgate {
  private Tickgate() {}

  /**
   * Joins a room and waits until its match starts.
   *
   * @param url {@code tcp://host:port}, {@code ws://host:port/ws} or {@code wss://host/ws}
   * @throws TickgateException if the server refuses or cannot be reached, or the room never starts
   */
  public static Match join(String url, JoinOptions options)
      throws TickgateException, InterruptedException {
    Match match = connect(url, options);
    try {
      match.awaitStart();
      return match;
    } catch (TickgateException | InterruptedException e) {
      match.close();
      throw e;
    }
  }

  /**
   * Begins to join and returns at once, for a game that shows a lobby. Keep calling {@link
   * Match#poll()}; the match is ready for use once {@link Match#hasStarted()}.
   *
   * @param url as for {@link #join}
   */
  public static Match connect(String url, JoinOptions options) {
    Optional<String> fault = JdkNetwork.urlFault(url);
    if (fault.isPresent()) {
      throw new IllegalArgumentException(fault.get());
    }
    return new Match(options.forCore(url));
  }
}
