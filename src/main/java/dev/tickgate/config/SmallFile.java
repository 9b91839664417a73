package dev.tickgate.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads files that an operator has named, with words for what can go wrong. Blocks. */
public final class SmallFile {
  private static final int MAX_BYTES = 1 << 20;

  private SmallFile() {}

  /** {@code kind} finishes a sentence such as "is a folder, not …". */
  public static byte[] read(Path file, String kind) throws SettingsException {
    if (Files.isDirectory(file)) {
      throw new SettingsException(file + ": is a folder, not " + kind);
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new SettingsException(file + ": is over 1 MiB, too large for " + kind);
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new SettingsException(file + ": no such file");
    } catch (AccessDeniedException e) {
      throw new SettingsException(file + ": permission denied");
    } catch (IOException e) {
      throw new SettingsException(file + ": cannot be read: " + e.getMessage());
    }
  }
}
