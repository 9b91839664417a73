package dev.tickgate.archive;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tickgate.config.Settings;
import dev.tickgate.protocol.replay.ReplayHeader;
import dev.tickgate.protocol.replay.ReplayReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The folder of replays. A file is named after its match's id, which the server drew, and never
 * after anything that a client chose. Any thread may call it; all disk work is done on its
 * executor.
 */
public final class ReplayFolder {
  private static final Pattern MATCH_ID = Pattern.compile("[0-9a-f]{32}");
  private static final int PIECE_BYTES = 64 << 10;

  /** A part of a file. {@code header} comes only with the first. */
  public record Piece(long fileSize, byte[] bytes, @Nullable ReplayHeader header) {}

  private interface DiskWork<T extends @Nullable Object> {
    T run() throws IOException;
  }

  private final Path folder;
  private final Executor disk;
  private final Retention retention;

  /** {@code disk} must run one task at a time, in order. */
  public ReplayFolder(Settings.Replays settings, Executor disk, InstantSource clock) {
    this.folder = requireNonNull(settings.directory());
    this.disk = disk;
    this.retention = new Retention(folder, settings, clock);
  }

  /** Makes the folder if need be, and shows that it takes files. Blocks. */
  public void check() throws IOException {
    Files.createDirectories(folder);
    Files.delete(Files.createTempFile(folder, ".", Retention.DRAFT_SUFFIX));
  }

  public Draft begin(ReplayHeader header) {
    return new Draft(header);
  }

  /** Gives nothing if this folder has no such replay. */
  public CompletableFuture<Optional<Piece>> read(String match, long offset) {
    return onDisk(
        () -> {
          if (!MATCH_ID.matcher(match).matches()) {
            return Optional.empty();
          }
          try (FileChannel file = FileChannel.open(fileOf(match))) {
            long size = file.size();
            byte[] bytes = Channels.newInputStream(file.position(offset)).readNBytes(PIECE_BYTES);
            return Optional.of(new Piece(size, bytes, offset == 0 ? headerOf(file) : null));
          } catch (NoSuchFileException e) {
            return Optional.empty();
          }
        });
  }

  /** Removes what is too old or too much. */
  public void prune() {
    // It logs its own failures, and one that is left out is made up by the next.
    var unused =
        onDisk(
            () -> {
              retention.prune();
              return true;
            });
  }

  private static ReplayHeader headerOf(FileChannel file) throws IOException {
    try (ReplayReader reader =
        new ReplayReader(Channels.newInputStream(file.position(0)), Long.MAX_VALUE)) {
      return reader.header();
    }
  }

  private Path fileOf(String match) {
    return folder.resolve(match + Retention.SUFFIX);
  }

  private <T> CompletableFuture<T> onDisk(DiskWork<T> work) {
    try {
      return CompletableFuture.supplyAsync(
          () -> {
            try {
              return work.run();
            } catch (IOException e) {
              throw new CompletionException(e);
            }
          },
          disk);
    } catch (RejectedExecutionException e) {
      return failedFuture(new IOException("the disk does not keep up", e));
    }
  }

  /** A replay that is being written, under another name until it is whole. */
  public final class Draft {
    private final ReplayHeader header;
    private @Nullable Path path;
    private @Nullable FileChannel file;
    private @Nullable GZIPOutputStream gzip;

    private Draft(ReplayHeader header) {
      this.header = header;
    }

    public CompletableFuture<?> append(byte[] frames) {
      return onDisk(
          () -> {
            stream().write(frames);
            return true;
          });
    }

    public CompletableFuture<?> finish() {
      return onDisk(
          () -> {
            stream().finish();
            requireNonNull(file).force(true);
            long size = file.size();
            stream().close();
            Files.move(
                requireNonNull(path), fileOf(header.match()), StandardCopyOption.ATOMIC_MOVE);
            retention.onAdded(size);
            return true;
          });
    }

    public void abandon() {
      // What cannot be removed now goes with the next pruning.
      var unused =
          onDisk(
              () -> {
                if (file != null) {
                  file.close();
                }
                return path != null && Files.deleteIfExists(path);
              });
    }

    private GZIPOutputStream stream() throws IOException {
      if (gzip == null) {
        // On a shared volume, a match's old node and its new one can both be writing.
        path =
            folder.resolve("." + header.match() + "." + UUID.randomUUID() + Retention.DRAFT_SUFFIX);
        Files.createDirectories(folder);
        file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        OutputStream out = Channels.newOutputStream(file);
        out.write(ReplayHeader.preamble());
        gzip = new GZIPOutputStream(out, PIECE_BYTES);
        gzip.write(header.encode());
      }
      return gzip;
    }
  }
}
