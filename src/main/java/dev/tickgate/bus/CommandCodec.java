package dev.tickgate.bus;

import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.store.Format;
import org.jspecify.annotations.Nullable;

/** The bytes of a {@link Command} between nodes. */
final class CommandCodec {
  private CommandCodec() {}

  static void write(WireWriter out, Command command) {
    if (command instanceof Command.Create c) {
      Format.writeSeats(out.u8(1).str(c.room()).str(c.profile()).bytes(c.data()), c.seats());
    } else if (command instanceof Command.ListMatches c) {
      out.u8(2).str(c.after()).uint(c.limit()).str(c.state()).str(c.profile()).str(c.room());
    } else if (command instanceof Command.Inspect c) {
      out.u8(3).str(c.match());
    } else if (command instanceof Command.Kick c) {
      out.u8(4).str(c.match()).str(c.player());
    } else if (command instanceof Command.SetPaused c) {
      out.u8(5).str(c.match()).bool(c.paused());
    } else if (command instanceof Command.PutInput c) {
      out.u8(6).str(c.match()).str(c.id()).bytes(c.payload());
    } else if (command instanceof Command.EndMatch c) {
      out.u8(7).str(c.match());
    } else if (command instanceof Command.ReadReplay c) {
      out.u8(8).str(c.match()).int64(c.offset());
    } else {
      out.u8(9);
    }
  }

  /** Returns null for a command of a later release. */
  static @Nullable Command read(WireReader in) {
    return switch (in.u8("command")) {
      case 1 ->
          new Command.Create(
              in.str("room"), in.str("profile"), in.bytes("data"), Format.readSeats(in));
      case 2 ->
          new Command.ListMatches(
              in.str("after"),
              in.uint("limit"),
              in.str("state"),
              in.str("profile"),
              in.str("room"));
      case 3 -> new Command.Inspect(in.str("match"));
      case 4 -> new Command.Kick(in.str("match"), in.str("player"));
      case 5 -> new Command.SetPaused(in.str("match"), in.bool("paused"));
      case 6 -> new Command.PutInput(in.str("match"), in.str("id"), in.bytes("payload"));
      case 7 -> new Command.EndMatch(in.str("match"));
      case 8 -> new Command.ReadReplay(in.str("match"), in.int64("offset"));
      case 9 -> new Command.DescribeNode();
      default -> null;
    };
  }
}
