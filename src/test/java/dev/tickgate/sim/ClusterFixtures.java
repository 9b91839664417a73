package dev.tickgate.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The bytes of cluster format 3, which every release of that format must read, or nodes could not
 * be replaced one at a time. A field may be added at the end of a record: then add a fixture under
 * a new name with {@code -Dfixtures.record=true}, and keep the old one as one that is only read.
 */
public final class ClusterFixtures {
  private static final Path FILE = Path.of("tests/testdata/cluster3.json");

  private ClusterFixtures() {}

  /** Checks that today's bytes are the frozen ones, and returns those. */
  public static synchronized byte[] frozen(String name, byte[] written) {
    try {
      JsonObject fixtures = new JsonObject(Files.readString(FILE));
      if (Boolean.getBoolean("fixtures.record") && !fixtures.containsKey(name)) {
        fixtures.put(name, HexFormat.of().formatHex(written));
        Files.writeString(
            FILE, new JsonObject(new TreeMap<>(fixtures.getMap())).encodePrettily() + "\n");
      }
      assertThat(HexFormat.of().formatHex(written)).as(name).isEqualTo(fixtures.getString(name));
      return HexFormat.of().parseHex(fixtures.getString(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Also checks that the frozen bytes read as that value. */
  public static <T> void assertFrozen(
      String name, T value, Function<T, byte[]> encode, Function<byte[], T> decode) {
    assertThat(decode.apply(frozen(name, encode.apply(value))))
        .as(name)
        .usingRecursiveComparison()
        .isEqualTo(value);
  }
}
