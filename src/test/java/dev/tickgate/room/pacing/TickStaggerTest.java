package dev.tickgate.room.pacing;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TickStaggerTest {
  private static final long NOW = SECONDS.toNanos(1000) + 12_345;

  @Test
  void roomThatStartsAloneStartsAtOnce() {
    TickStagger stagger = new TickStagger(0);

    assertThat(stagger.place(NOW, 30_000)).isEqualTo(NOW);
    assertThat(stagger.place(NOW + 2_000_000, 30_000)).isEqualTo(NOW + 2_000_000);
  }

  @Test
  void roomsThatStartTogetherAreSpreadEvenlyOverTheTick() {
    TickStagger stagger = new TickStagger(0);
    int[] roomsByMillisecond = new int[34];

    for (int room = 0; room < 1000; room++) {
      roomsByMillisecond[
          (int) NANOSECONDS.toMillis(stagger.place(NOW, 30_000) - NOW + 16_666_667)]++;
    }

    assertThat(IntStream.of(roomsByMillisecond).max().orElseThrow()).isBetween(30, 31);
  }

  @ParameterizedTest
  @ValueSource(ints = {1_000, 10_000, 19_999, 29_970, 50_000, 120_000})
  void everyRoomGetsAPlaceNearItsOwn(int tickRateMilliHz) {
    TickStagger stagger = new TickStagger(120_000);

    for (int room = 0; room < 1000; room++) {
      assertThat(stagger.place(NOW, tickRateMilliHz) - NOW)
          .isBetween(MILLISECONDS.toNanos(-25), MILLISECONDS.toNanos(35));
    }
  }

  @Test
  void framesOfCommonRatesStayOnTheSameBeatsForAnHour() {
    TickStagger stagger = new TickStagger(120_000);
    long nowNanos = DAYS.toNanos(400);

    for (int hertz : new int[] {10, 15, 20, 30, 60, 120}) {
      nowNanos += 7_654_321;
      long dueNanos = new FrameClock(hertz * 1000, stagger, 0, nowNanos).dueNanos(hertz * 3600 + 1);

      // Three beats are 25 ms.
      assertThat((3 * dueNanos + 1000) % 25_000_000).isLessThan(2000);
    }
  }
}
