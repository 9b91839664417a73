package dev.tickgate.store.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.server.FramePage;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.sim.SimDisk;
import dev.tickgate.sim.VirtualTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameLogTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(longs = {0, 100_000, Long.MAX_VALUE})
  void framesComeBackWholeFromAnyMemory(long maxDirectBytes) {
    BlockPool blocks = new BlockPool(maxDirectBytes);
    List<FrameLog> logs =
        List.of(
            new FrameLog(HistoryStorage.inMemory(blocks)),
            new FrameLog(HistoryStorage.inMemory(blocks)));
    List<List<byte[]>> frames = List.of(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < 1000; i++) {
      byte[] frame = frame(random.nextInt(random.nextInt(20) == 0 ? 2 * FramePage.MAX_BYTES : 300));
      logs.get(i % 2).append(frame);
      frames.get(i % 2).add(frame);
    }

    for (int i = 0; i < 1000; i++) {
      FramePage page = logs.get(i % 2).read(i / 2, 1000).join().orElseThrow();
      assertThat(page.frames())
          .containsExactlyElementsOf(frames.get(i % 2).subList(i / 2, page.end()));
      assertThat(page.count() == 1 || page.bytes().length <= FramePage.MAX_BYTES).isTrue();
    }
    assertThat(logs.get(0).read(500, 1).join()).isEmpty();
  }

  @Test
  void historyTakesLittleMoreThanItsBytesAndTheNextMatchUsesThemAgain() {
    BlockPool blocks = new BlockPool();
    byte[] frame = frame(150);
    for (int match = 0; match < 5; match++) {
      FrameLog log = new FrameLog(HistoryStorage.inMemory(blocks));
      IntStream.range(0, 10_000).forEach(seq -> log.append(frame));
      log.discard();
    }

    assertThat(blocks.allocatedBytes()).isBetween(10_000L * frame.length, 10_500L * frame.length);
  }

  @Test
  void matchesThatBeginTogetherWriteTheirPagesAtDifferentTimes() {
    Deque<Runnable> writes = new ArrayDeque<>();
    HistoryDisk disk =
        new HistoryDisk(
            new SimDisk(new VirtualTime()),
            Long.MAX_VALUE,
            new DiskBudget(Long.MAX_VALUE, 0),
            writes::add);
    HistoryStorage storage = new HistoryStorage(new BlockPool(0), disk, Long.MAX_VALUE);
    List<FrameLog> logs = Stream.generate(() -> new FrameLog(storage)).limit(250).toList();
    byte[] frame = frame(160);
    List<Integer> writesPerTick = new ArrayList<>();

    for (int bytes = 0; bytes < 5 * FramePage.MAX_BYTES; bytes += frame.length) {
      logs.forEach(log -> log.append(frame));
      writesPerTick.add(writes.size());
      while (!writes.isEmpty()) {
        writes.remove().run();
      }
    }

    assertThat(writesPerTick).allMatch(count -> count <= 3);
    assertThat(logs).allMatch(log -> log.bytesInMemory() <= FrameLog.KEPT_BYTES + frame.length);
  }

  private byte[] frame(int size) {
    byte[] body = new byte[size];
    random.nextBytes(body);
    return new WireWriter().bytes(body).toBytes();
  }
}
