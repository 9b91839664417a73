package dev.tickgate.archive;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.config.Settings;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a folder of replays within its limits. It touches no file that is not named like ours. */
final class Retention {
  static final String SUFFIX = ".replay";
  static final String DRAFT_SUFFIX = ".replay-draft";

  private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
  private static final Pattern REPLAY = Pattern.compile("[0-9a-f]{32}\\" + SUFFIX);
  // No draft that a live node is writing gets this old.
  private static final long DRAFT_LIFE_MILLIS = HOURS.toMillis(1);

  private record Kept(Path path, long modifiedMillis, long size) {}

  private final Path folder;
  private final Settings.Replays limits;
  private final InstantSource clock;
  private long totalBytes;

  Retention(Path folder, Settings.Replays limits, InstantSource clock) {
    this.folder = folder;
    this.limits = limits;
    this.clock = clock;
  }

  void onAdded(long size) {
    totalBytes += size;
    if (totalBytes > limits.maxBytes()) {
      prune();
    }
  }

  void prune() {
    try {
      List<Kept> replays = dropExpired();
      replays.sort(Comparator.comparingLong(Kept::modifiedMillis));
      totalBytes = replays.stream().mapToLong(Kept::size).sum();
      // Well below the limit, so that a full folder is not listed again for every new file.
      long goalBytes = totalBytes > limits.maxBytes() ? limits.maxBytes() / 10 * 9 : totalBytes;
      for (int oldest = 0; totalBytes > goalBytes && oldest < replays.size() - 1; oldest++) {
        Files.deleteIfExists(replays.get(oldest).path());
        totalBytes -= replays.get(oldest).size();
      }
    } catch (IOException | DirectoryIteratorException e) {
      LOG.warn("Cannot remove old replays from {}: {}", folder, e.toString());
    }
  }

  /** Returns the replays that are left. */
  private List<Kept> dropExpired() throws IOException {
    List<Kept> replays = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path path : files) {
        String name = path.getFileName().toString();
        boolean isReplay = REPLAY.matcher(name).matches();
        if (!isReplay && !name.endsWith(DRAFT_SUFFIX)) {
          continue;
        }
        try {
          Kept file = new Kept(path, Files.getLastModifiedTime(path).toMillis(), Files.size(path));
          if (clock.millis() - file.modifiedMillis()
              > (isReplay ? NANOSECONDS.toMillis(limits.maxAgeNanos()) : DRAFT_LIFE_MILLIS)) {
            Files.delete(path);
          } else if (isReplay) {
            replays.add(file);
          }
        } catch (NoSuchFileException e) {
          // Another node on the same volume came first.
        }
      }
    }
    return replays;
  }
}
