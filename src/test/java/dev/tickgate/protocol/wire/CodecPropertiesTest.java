package dev.tickgate.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.Verdict;
import dev.tickgate.protocol.server.FramePage;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.Declined;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.FrameMessage;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Heard;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Move;
import dev.tickgate.protocol.wire.Message.Pause;
import dev.tickgate.protocol.wire.Message.Pick;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.protocol.wire.Message.Pong;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Report;
import dev.tickgate.protocol.wire.Message.Resend;
import dev.tickgate.protocol.wire.Message.Roster;
import dev.tickgate.protocol.wire.Message.Say;
import dev.tickgate.protocol.wire.Message.SlotHash;
import dev.tickgate.protocol.wire.Message.SnapshotHash;
import dev.tickgate.protocol.wire.Message.SnapshotPart;
import dev.tickgate.protocol.wire.Message.SnapshotWanted;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Status;
import dev.tickgate.protocol.wire.Message.Timing;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.store.history.BlockPool;
import dev.tickgate.store.history.FrameLog;
import dev.tickgate.store.history.HistoryStorage;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CodecPropertiesTest {
  @Property
  void uintSurvivesInAtMostFiveBytes(@ForAll @IntRange(min = 0) int value) {
    byte[] bytes = new WireWriter().uint(value).toBytes();

    assertThat(bytes.length).isBetween(1, 5);
    assertThat(new WireReader(bytes).uint("value")).isEqualTo(value);
  }

  @Property
  void sintSurvives(@ForAll @IntRange(min = -(1 << 30), max = (1 << 30) - 1) int value) {
    assertThat(new WireReader(new WireWriter().sint(value).toBytes()).sint("value"))
        .isEqualTo(value);
  }

  @Property(tries = 300)
  void clientMessagesSurviveHoweverTheStreamIsCut(
      @ForAll("fromClient") List<Message> messages,
      @ForAll @IntRange(min = 1, max = 300) int chunk) {
    assertThat(DecoderFuzzer.decodeAll(stream(messages), chunk, Decoder::fromClient))
        .usingRecursiveComparison()
        .isEqualTo(messages);
  }

  @Property(tries = 300)
  void serverMessagesSurviveHoweverTheStreamIsCut(
      @ForAll("fromServer") List<Message> messages,
      @ForAll @IntRange(min = 1, max = 300) int chunk) {
    assertThat(DecoderFuzzer.decodeAll(stream(messages), chunk, Decoder::fromServer))
        .usingRecursiveComparison()
        .isEqualTo(messages);
  }

  @Property(tries = 300)
  void bytesAfterTheLastFieldAreSkipped(
      @ForAll("fromServer") List<Message> messages, @ForAll byte[] extra) {
    byte[] body =
        new WireWriter()
            .raw(new WireReader(stream(messages)).bytes("message"))
            // Zeros stand for the optional fields that were left out.
            .raw(new byte[3])
            .raw(extra)
            .toBytes();

    assertThat(Decoder.fromServer(new WireReader(body)))
        .usingRecursiveComparison()
        .isEqualTo(messages.get(0));
  }

  @Property
  void damagedStreamIsRefusedOrReadNeverACrash(
      @ForAll("fromEither") List<Message> messages, @ForAll int position, @ForAll byte damage) {
    byte[] bytes = stream(messages);
    bytes[Math.floorMod(position, bytes.length)] = damage;

    assertThatCode(() -> DecoderFuzzer.fuzzerTestOneInput(bytes)).doesNotThrowAnyException();
  }

  @Property(tries = 100)
  void logGivesBackAnyRangeOfItsFrames(@ForAll Random random) {
    FrameLog log = new FrameLog(HistoryStorage.inMemory(new BlockPool()));
    List<Message> frames =
        IntStream.range(0, 200)
            .<Message>mapToObj(
                seq ->
                    new FrameMessage(
                        Frame.of(
                            seq,
                            Entry.input(
                                0,
                                new byte[random.nextInt(random.nextInt(20) == 0 ? 50_000 : 500)]))))
            .toList();
    frames.forEach(frame -> log.append(Encoder.encode(frame)));
    int from = random.nextInt(200);
    int count = 1 + random.nextInt(300);

    FramePage page = log.read(from, count).join().orElseThrow();

    assertThat(page.count()).isBetween(1, count);
    assertThat(page.bytes()).isEqualTo(stream(frames.subList(from, page.end())));
    assertThat(page.count() == 1 || page.bytes().length <= FramePage.MAX_BYTES).isTrue();
  }

  @Provide
  Arbitrary<List<Message>> fromEither() {
    return Arbitraries.oneOf(List.of(fromClient(), fromServer()));
  }

  @Provide
  Arbitrary<List<Message>> fromClient() {
    return Arbitraries.<Message>oneOf(
            List.of(
                Combinators.combine(
                        name(), name(), flag(), bytes(16, 64), name(), uint(), bytes(0, 1024))
                    .as(
                        (room, player, role, key, text, from, data) ->
                            new Hello(room, text, player, role, key, text, room, from, data)),
                Combinators.combine(uint(), bytes(0, 200).list().ofMaxSize(16)).as(Input::new),
                Combinators.combine(uint(), uint()).as(Resend::new),
                Combinators.combine(uint(), bytes(1, 32)).as(Checksum::new),
                Arbitraries.just(new Leave()),
                bytes(0, 1024).map(Report::new),
                bytes(0, 512).map(Say::new),
                bytes(0, 512).map(Pick::new),
                flag().map(Pause::new),
                Combinators.combine(uint(), uint()).as(Status::new),
                Combinators.combine(uint(), bytes(1, 32)).as(SnapshotHash::new),
                Combinators.combine(uint(), uint(), uint(), bytes(0, 200)).as(SnapshotPart::new),
                bytes(0, 16).map(Ping::new),
                bytes(0, 16).map(Pong::new)))
        .list()
        .ofMinSize(1)
        .ofMaxSize(5);
  }

  @Provide
  Arbitrary<List<Message>> fromServer() {
    Arbitrary<Seat> seat =
        Combinators.combine(u8(), name(), flag(), bytes(0, 200), bytes(0, 2)).as(Seat::new);
    Arbitrary<Entry> entry =
        Arbitraries.oneOf(
            List.of(
                seat.map(Entry::joined),
                Combinators.combine(u8(), bytes(0, 200)).as(Entry::input),
                Combinators.combine(u8(), uint(), bytes(0, 200)).as(Entry::lateInput),
                Combinators.combine(Arbitraries.integers().between(4, 255), u8(), bytes(0, 9))
                    .as(Entry::new)));
    return Arbitraries.<Message>oneOf(
            List.of(
                Combinators.combine(
                        name(), name(), u8(), uint().list().ofSize(8), Arbitraries.of(Pacing.class))
                    .as(
                        (match, room, slot, n, pacing) ->
                            new Welcome(
                                match,
                                room,
                                slot,
                                n.get(0),
                                n.get(1),
                                n.get(2) | 1,
                                pacing,
                                slot,
                                n.get(3),
                                n.get(4),
                                n.get(5),
                                n.get(6),
                                n.get(7),
                                room,
                                0,
                                null,
                                false)),
                Combinators.combine(seat.list().ofMaxSize(4), bytes(0, 200), uint())
                    .as(Roster::new),
                Combinators.combine(Arbitraries.longs(), bytes(0, 200), seat.list().ofMaxSize(4))
                    .as(Start::new),
                Combinators.combine(uint(), entry.list().ofMaxSize(8))
                    .as(Frame::new)
                    .map(FrameMessage::new),
                Combinators.combine(uint(), Arbitraries.integers().between(-1_000_000, 1_000_000))
                    .as(Timing::new),
                Combinators.combine(
                        uint(),
                        Combinators.combine(u8(), bytes(1, 32))
                            .as(SlotHash::new)
                            .list()
                            .ofMaxSize(4))
                    .as(HashMismatch::new),
                name().map(Move::new),
                Combinators.combine(u8(), name(), bytes(0, 200), flag()).as(Heard::new),
                Combinators.combine(u8(), name()).as(Declined::new),
                Combinators.combine(uint(), uint(), uint()).as(SnapshotWanted::new),
                Combinators.combine(
                        Arbitraries.of(Verdict.Kind.class),
                        Combinators.combine(u8(), name(), bytes(0, 9))
                            .as(Verdict.Claim::new)
                            .list()
                            .ofMaxSize(3),
                        name().list().ofMaxSize(3))
                    .as(Verdict::new)
                    .map(verdict -> new End(9, 5, verdict)),
                Combinators.combine(uint(), u8()).as(End::new),
                Combinators.combine(uint(), flag(), name()).as(Refusal::new)))
        .list()
        .ofMinSize(1)
        .ofMaxSize(5);
  }

  private static byte[] stream(List<Message> messages) {
    WireWriter out = new WireWriter();
    messages.forEach(message -> out.raw(Encoder.encode(message)));
    return out.toBytes();
  }

  private static Arbitrary<Integer> uint() {
    return Arbitraries.integers().greaterOrEqual(0);
  }

  private static Arbitrary<Integer> u8() {
    return Arbitraries.integers().between(0, 255);
  }

  private static Arbitrary<Boolean> flag() {
    return Arbitraries.of(true, false);
  }

  private static Arbitrary<String> name() {
    return Arbitraries.strings().ofMaxLength(21).filter(text -> Wire.nameFault(text).isEmpty());
  }

  private static Arbitrary<byte[]> bytes(int min, int max) {
    return Arbitraries.bytes().array(byte[].class).ofMinSize(min).ofMaxSize(max);
  }

  @Property
  void viewReadsAnInputAsTheDecoderDoes(@ForAll byte[] fields) {
    assertThatNoException().isThrownBy(() -> DecoderFuzzer.checkView(fields));
  }
}
