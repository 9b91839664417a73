package dev.tickgate.client.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.sim.ErrorLog;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Plays one match per seed under random faults. Run one seed again with {@code mvn test
 * -Dtest=SimulationTest -Dsim.seed=N}, or more of them with {@code -Dsim.seeds=N}.
 */
class SimulationTest {
  @Test
  void everySeedKeepsOneHistoryAndRecovers() {
    Long only = Long.getLong("sim.seed");
    LongStream seeds =
        only == null ? LongStream.range(0, Long.getLong("sim.seeds", 500)) : LongStream.of(only);
    seeds.forEach(
        seed -> {
          try {
            new SimulatedMatch(seed).run();
            assertThat(ErrorLog.take()).isEmpty();
          } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                "seed " + seed + " failed; run it again with -Dsim.seed=" + seed, e);
          }
        });
  }

  @Test
  void seedDecidesEverything() {
    assertThat(new SimulatedMatch(7).run()).isNotEmpty().isEqualTo(new SimulatedMatch(7).run());
  }
}
