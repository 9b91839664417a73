package dev.tickgate.client.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.sim.ErrorLog;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plays one match per seed under random faults. Run one seed again with {@code mvn test
 * -Dtest=SimulationTest -Dsim.seed=N}, or more of them with {@code -Dsim.seeds=N}.
 */
class SimulationTest {
  @ParameterizedTest(name = "clustered: {0}")
  @ValueSource(booleans = {false, true})
  void everySeedKeepsOneHistoryAndRecovers(boolean clustered) {
    Long only = Long.getLong("sim.seed");
    LongStream seeds =
        only == null ? LongStream.range(0, Long.getLong("sim.seeds", 500)) : LongStream.of(only);
    seeds.forEach(
        seed -> {
          try {
            new SimulatedMatch(seed, clustered).run();
            assertThat(ErrorLog.take()).isEmpty();
          } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                "seed " + seed + " failed; run it again with -Dsim.seed=" + seed, e);
          }
        });
  }

  @ParameterizedTest(name = "clustered: {0}")
  @ValueSource(booleans = {false, true})
  void seedDecidesEverything(boolean clustered) {
    assertThat(new SimulatedMatch(7, clustered).run())
        .isNotEmpty()
        .isEqualTo(new SimulatedMatch(7, clustered).run());
  }
}
