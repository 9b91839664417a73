package dev.tickgate.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickgate.config.LiveSettings;
import dev.tickgate.config.Settings;
import dev.tickgate.sim.SimNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmWarmUpTest {
  @Test
  void faultEndsTheWarmUpAndIsLeftForTheRealNodeToReport(@TempDir Path folder) throws Exception {
    Path unusable = Files.createFile(folder.resolve("file")).resolve("history");
    Settings settings =
        SimNode.parse(
            "{runtime: {warmUp: 1m}, log: {level: error}, history: {directory: '"
                + unusable
                + "'},"
                + " listen: {tcpPort: 0, httpPort: 0, adminPort: 0}}");

    JvmWarmUp.run(settings);

    assertThatThrownBy(() -> Node.start(new LiveSettings(settings)))
        .isInstanceOf(StartupFailure.class)
        .hasMessageContaining("history.directory");
  }

  @Test
  void noRoundIsCutSoShortThatItGetsNoFrame() {
    assertThat(WarmUpRound.CYCLE)
        .allSatisfy(
            round -> {
              assertThat(round.within(Duration.ofMillis(-1)).toMillis() * round.tickRate())
                  .isGreaterThanOrEqualTo(5000);
              assertThat(round.within(Duration.ofMinutes(1))).isEqualTo(round.duration());
            });
  }
}
