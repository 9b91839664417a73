package dev.tickgate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The settings in force, whose profiles follow the file. It compares contents instead of watching
 * for events, which Kubernetes' swapped links and many editors' saves would slip past.
 */
public final class LiveSettings implements Supplier<Settings> {
  private static final Logger LOG = LoggerFactory.getLogger(LiveSettings.class);
  private static final int MAX_LOGGED_PROFILES = 50;

  private final @Nullable Path file;
  private final Map<String, String> environment;
  private volatile Settings current;
  private byte[] lastSeen;
  private byte[] lastTried;
  private boolean unreadable;

  public LiveSettings(@Nullable Path file, Map<String, String> environment)
      throws SettingsException {
    this.file = file;
    this.environment = environment;
    this.lastSeen = file == null ? new byte[0] : SettingsReader.load(file);
    this.lastTried = lastSeen;
    this.current =
        file == null
            ? SettingsReader.read(null, environment)
            : SettingsReader.parse(file.toString(), lastSeen, environment);
  }

  /** Settings that never change. */
  public LiveSettings(Settings fixed) {
    this.file = null;
    this.environment = Map.of();
    this.lastSeen = new byte[0];
    this.lastTried = lastSeen;
    this.current = fixed;
  }

  @Override
  public Settings get() {
    return current;
  }

  /**
   * Looks at the file, and takes a change that it has seen twice: once may be half a save. Blocks.
   */
  public synchronized void poll() {
    if (file == null) {
      return;
    }
    byte[] before = lastSeen;
    try {
      lastSeen = SettingsReader.load(file);
      unreadable = false;
    } catch (SettingsException e) {
      if (!unreadable) {
        keepOld(e);
      }
      unreadable = true;
      return;
    }
    if (Arrays.equals(lastSeen, before) && !Arrays.equals(lastSeen, lastTried)) {
      lastTried = lastSeen;
      try {
        if (new String(lastSeen, UTF_8).isBlank()) {
          throw new SettingsException(
              file + ": is empty, which looks like a failed save; write {} for the defaults");
        }
        apply(SettingsReader.parse(file.toString(), lastSeen, environment));
      } catch (SettingsException e) {
        keepOld(e);
      }
    }
  }

  private void apply(Settings edited) {
    current = current.withProfiles(edited.profiles());
    LOG.info(
        "Reloaded {}: new rooms use the profiles {}{}",
        file,
        edited.profiles().keySet().stream().limit(MAX_LOGGED_PROFILES).toList(),
        edited.profiles().size() > MAX_LOGGED_PROFILES ? " and more" : "");
    edited.warnings().stream()
        .filter(line -> !current.warnings().contains(line))
        .forEach(LOG::warn);
    // Warnings name lines, which move without any key changing.
    if (!edited.withWarnings(current.warnings()).equals(current)) {
      LOG.warn(
          "{} also changes keys outside 'profiles', or a secret's file has changed; those take effect at the next start",
          file);
    }
  }

  private static void keepOld(SettingsException e) {
    String.valueOf(e.getMessage())
        .lines()
        .forEach(line -> LOG.error("Keeping the old settings: {}", line));
  }
}
