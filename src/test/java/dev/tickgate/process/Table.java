package dev.tickgate.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.awaitility.Awaitility.await;

import dev.tickgate.client.Desync;
import dev.tickgate.client.JoinOptions;
import dev.tickgate.client.Match;
import dev.tickgate.client.Tickgate;
import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.Frame;
import dev.tickgate.sim.SumGame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Several players of a {@link SumGame} on the public SDK, all polled by the test's thread. */
final class Table implements AutoCloseable {
  static final class App {
    final Match match;
    final List<Frame> frames = new ArrayList<>();
    final List<String> heard = new ArrayList<>();
    final List<Desync> desyncs = new ArrayList<>();
    SumGame game;
    boolean cheats;

    private App(Match match) {
      this.match = match;
      match.onMessage(message -> heard.add(message.player() + ": " + message.text()));
      match.onDesync(desyncs::add);
      match.onState(state -> {});
    }

    boolean saw(Entry entry) {
      return frames.stream().anyMatch(frame -> frame.entries().contains(entry));
    }

    private void poll() {
      for (Frame frame : match.poll()) {
        game.step(frame);
        frames.add(frame);
        match.checksum(frame.seq(), game.stateHash() + (cheats ? 1 : 0));
        if (!match.isSpectator() && frame.seq() % 5 == match.slot() % 5) {
          match.send(("move " + frame.seq()).getBytes(UTF_8));
        }
      }
      if (game == null && match.hasStarted()) {
        game = new SumGame(match.seed(), 50_000);
        match.useSnapshots(game);
        match.ready();
      }
    }
  }

  private final List<App> apps = new ArrayList<>();

  App open(String url, JoinOptions options) {
    apps.add(new App(Tickgate.connect(url, options.connectTimeout(ofSeconds(60)))));
    return apps.get(apps.size() - 1);
  }

  void playUntil(String what, Callable<Boolean> condition) {
    await(what)
        .atMost(ofSeconds(90))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(ofMillis(15))
        .until(
            () -> {
              apps.forEach(App::poll);
              return condition.call();
            });
  }

  @Override
  public void close() {
    apps.forEach(app -> app.match.suspend());
  }
}
