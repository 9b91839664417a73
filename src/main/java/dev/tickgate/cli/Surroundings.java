package dev.tickgate.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.archive.ReplayFolder;
import dev.tickgate.auth.PublicKeys;
import dev.tickgate.auth.Tickets;
import dev.tickgate.config.LiveSettings;
import dev.tickgate.config.Settings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.config.WatchedFiles;
import dev.tickgate.host.Outlets;
import dev.tickgate.web.Listening;
import dev.tickgate.webhook.WebhookEndpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node has outside its event loops: files that it follows, a disk, a webhook, and their
 * threads.
 */
final class Surroundings implements AutoCloseable {
  private static final long RELOAD_INTERVAL_MILLIS = 250;
  private static final int MAX_WAITING_TASKS = 4096;

  final Listening listening;
  final Tickets tickets;
  final Outlets outlets;
  private final LiveSettings settings;
  private final @Nullable WatchedFiles<PublicKeys> publicKeys;
  private final ScheduledExecutorService reloader = Executors.newSingleThreadScheduledExecutor();
  private final ExecutorService disk = oneThread("tickgate-replays");
  private final ExecutorService verifier = oneThread("tickgate-tickets");

  /** Reads and checks every file that the settings name. */
  Surroundings(LiveSettings settings) throws SettingsException {
    Settings initial = settings.get();
    InstantSource clock = InstantSource.system();
    this.settings = settings;
    this.listening = new Listening(initial);
    Path keysFile = initial.auth().publicKeysFile();
    this.publicKeys = keysFile == null ? null : PublicKeys.watch(keysFile);
    this.tickets =
        new Tickets(
            initial.auth(),
            clock,
            publicKeys == null ? () -> PublicKeys.NONE : publicKeys,
            verifier);
    this.outlets =
        new Outlets(
            clock,
            initial.webhooks().url() == null
                ? null
                : new WebhookEndpoint(initial.webhooks(), clock)::post,
            initial.replays().directory() == null
                ? null
                : new ReplayFolder(initial.replays(), disk, clock));
  }

  void checkReplayFolder() throws CommandFailure {
    ReplayFolder replays = outlets.replays();
    try {
      if (replays != null) {
        replays.check();
      }
    } catch (IOException e) {
      throw new CommandFailure(
          "cannot write to " + settings.get().replays().directory() + " (replays.directory): " + e);
    }
  }

  void start() {
    var unused =
        reloader.scheduleWithFixedDelay(this::poll, 0, RELOAD_INTERVAL_MILLIS, MILLISECONDS);
    ReplayFolder replays = outlets.replays();
    if (replays != null) {
      unused = reloader.scheduleWithFixedDelay(replays::prune, 0, 1, MINUTES);
    }
  }

  @Override
  public void close() {
    Stream.of(reloader, disk, verifier).forEach(ExecutorService::shutdown);
  }

  private void poll() {
    settings.poll();
    listening.poll();
    if (publicKeys != null) {
      publicKeys.poll();
    }
  }

  private static ExecutorService oneThread(String name) {
    return new ThreadPoolExecutor(
        1,
        1,
        0,
        SECONDS,
        new ArrayBlockingQueue<>(MAX_WAITING_TASKS),
        task -> new Thread(task, name));
  }
}
