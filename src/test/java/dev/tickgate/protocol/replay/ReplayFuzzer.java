package dev.tickgate.protocol.replay;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Jazzer's target: any bytes are read as a replay or refused as one. */
public final class ReplayFuzzer {
  private ReplayFuzzer() {}

  /**
   * Also packs the bytes as a file's contents, as the fuzzer would hardly get past the checksum.
   */
  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    for (byte[] file : List.of(data, pack(data, 0))) {
      try {
        ReplayReader.verify(new ByteArrayInputStream(file), 1 << 20);
      } catch (BadReplay refused) {
        // Any other exception is the finding.
      }
    }
  }

  static byte[] pack(byte[] contents, int zeroMebibytes) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(ReplayHeader.preamble());
    try (GZIPOutputStream gzip = new GZIPOutputStream(file)) {
      gzip.write(contents);
      for (int i = 0; i < zeroMebibytes; i++) {
        gzip.write(new byte[1 << 20]);
      }
    }
    return file.toByteArray();
  }
}
