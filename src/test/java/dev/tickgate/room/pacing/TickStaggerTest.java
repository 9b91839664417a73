package dev.tickgate.room.pacing;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TickStaggerTest {
  private static final long NOW = SECONDS.toNanos(1000) + 12_345;
  private static final long HALF_TICK_NANOS = 16_666_667;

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
      roomsByMillisecond[(int) NANOSECONDS.toMillis(stagger.place(NOW, 30_000) - NOW)]++;
    }

    assertThat(IntStream.of(roomsByMillisecond).max().orElseThrow()).isBetween(30, 31);
  }

  @Test
  void newMatchesAreSpreadAsEvenlyAndBeginWithinHalfATick() {
    TickStagger stagger = new TickStagger(0);
    int[] roomsByMillisecond = new int[34];

    for (int room = 0; room < 1000; room++) {
      long shiftNanos = new FrameClock(30_000, stagger, 0, NOW).dueNanos(0) - NOW;
      assertThat(shiftNanos).isBetween(-HALF_TICK_NANOS, HALF_TICK_NANOS);
      roomsByMillisecond[(int) NANOSECONDS.toMillis(shiftNanos + HALF_TICK_NANOS)]++;
    }

    assertThat(IntStream.of(roomsByMillisecond).max().orElseThrow()).isBetween(30, 31);
  }

  @Test
  void roomsThatStallTogetherMakeUpNoMoreThanOneAlone() {
    TickStagger stagger = new TickStagger(0);
    long laterNanos = NOW + SECONDS.toNanos(1);

    for (FrameClock clock :
        Stream.generate(() -> new FrameClock(30_000, stagger, 0, NOW)).limit(100).toList()) {
      clock.onSealed(1, laterNanos);
      assertThat(laterNanos - clock.dueNanos(1)).isLessThanOrEqualTo(FrameClock.MAX_CATCH_UP_NANOS);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1_000, 10_000, 19_999, 29_970, 50_000, 120_000})
  void noRoomWaitsLongForItsPlace(int tickRateMilliHz) {
    TickStagger stagger = new TickStagger(120_000);

    for (int room = 0; room < 1000; room++) {
      assertThat(stagger.place(NOW, tickRateMilliHz) - NOW).isBetween(0L, MILLISECONDS.toNanos(60));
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
