package dev.tickgate.protocol.wire;

import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.Verdict;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.Confirm;
import dev.tickgate.protocol.wire.Message.Declined;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.FrameMessage;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Heard;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.JoinTeam;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.LobbyRequest;
import dev.tickgate.protocol.wire.Message.Move;
import dev.tickgate.protocol.wire.Message.Pause;
import dev.tickgate.protocol.wire.Message.Pick;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.protocol.wire.Message.Pong;
import dev.tickgate.protocol.wire.Message.Probe;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Remove;
import dev.tickgate.protocol.wire.Message.Report;
import dev.tickgate.protocol.wire.Message.Resend;
import dev.tickgate.protocol.wire.Message.Roster;
import dev.tickgate.protocol.wire.Message.Say;
import dev.tickgate.protocol.wire.Message.SayToTeam;
import dev.tickgate.protocol.wire.Message.SetData;
import dev.tickgate.protocol.wire.Message.SnapshotHash;
import dev.tickgate.protocol.wire.Message.SnapshotInfo;
import dev.tickgate.protocol.wire.Message.SnapshotPart;
import dev.tickgate.protocol.wire.Message.SnapshotWanted;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Status;
import dev.tickgate.protocol.wire.Message.Timing;
import dev.tickgate.protocol.wire.Message.UdpOffer;
import dev.tickgate.protocol.wire.Message.UdpWanted;
import dev.tickgate.protocol.wire.Message.Unknown;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.Message.Wishes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalInt;

/** Turns messages into bytes. */
public final class Encoder {
  private Encoder() {}

  /** Returns the whole message, its length included. */
  public static byte[] encode(Message message) {
    if (message instanceof FrameMessage m) {
      return frame(m.frame().seq(), m.frame().entries());
    }
    WireWriter out = new WireWriter();
    if (message instanceof Input m) {
      out.u8(Wire.INPUT).uint(m.seq()).list(m.payloads(), out::bytes);
    } else if (message instanceof Timing m) {
      out.u8(Wire.TIMING).uint(m.head()).sint(m.marginMs());
    } else if (message instanceof Checksum m) {
      out.u8(Wire.CHECKSUM).uint(m.seq()).bytes(m.hash());
    } else if (message instanceof Ping m) {
      out.u8(Wire.PING).bytes(m.data());
    } else if (message instanceof Pong m) {
      out.u8(Wire.PONG).bytes(m.data());
    } else if (message instanceof Hello m) {
      hello(out, m);
    } else if (message instanceof Resend m) {
      out.u8(Wire.RESEND).uint(m.from()).uint(m.count());
    } else if (message instanceof Leave) {
      out.u8(Wire.LEAVE);
    } else if (message instanceof Welcome m) {
      welcome(out, m);
    } else if (message instanceof Roster m) {
      out.u8(Wire.ROSTER).list(m.seats(), seat -> out.bytes(seatFields(seat)));
      if (m.data().length > 0 || m.revision() > 0) {
        out.bytes(m.data()).uint(m.revision());
      }
    } else if (message instanceof Start m) {
      out.u8(Wire.START).bytes(ByteBuffer.allocate(Long.BYTES).putLong(m.seed()).array());
      out.bytes(m.data()).list(m.seats(), seat -> out.bytes(seatFields(seat)));
    } else if (message instanceof HashMismatch m) {
      out.u8(Wire.DESYNC).uint(m.seq()).list(m.hashes(), h -> out.u8(h.slot()).bytes(h.hash()));
    } else if (message instanceof Move m) {
      out.u8(Wire.MOVE).str(m.url());
    } else if (message instanceof End m) {
      end(out, m);
    } else if (message instanceof Report m) {
      out.u8(Wire.REPORT).bytes(m.outcome());
    } else if (message instanceof Say m) {
      out.u8(Wire.SAY).bytes(m.data());
    } else if (message instanceof SayToTeam m) {
      out.u8(Wire.SAY_TO_TEAM).bytes(m.data());
    } else if (message instanceof LobbyRequest m) {
      lobbyRequest(out.u8(m.type()), m);
    } else if (message instanceof Pick m) {
      out.u8(Wire.PICK).bytes(m.data());
    } else if (message instanceof Pause m) {
      out.u8(Wire.PAUSE).bool(m.paused());
    } else if (message instanceof Status m) {
      out.u8(Wire.STATUS).uint(m.backlog()).uint(m.roundTripMs());
      if (m.lossPermille() > 0) {
        out.uint(m.lossPermille());
      }
    } else if (message instanceof UdpWanted) {
      out.u8(Wire.UDP_WANTED);
    } else if (message instanceof Probe m) {
      out.u8(Wire.PROBE).bytes(m.data());
    } else if (message instanceof UdpOffer m) {
      out.u8(Wire.UDP_OFFER).str(m.host()).uint(m.port()).bytes(m.token()).bytes(m.secret());
    } else if (message instanceof SnapshotHash m) {
      out.u8(Wire.SNAPSHOT_HASH).uint(m.seq()).bytes(m.hash());
    } else if (message instanceof SnapshotPart m) {
      out.u8(Wire.SNAPSHOT_PART).uint(m.seq()).uint(m.size()).uint(m.offset()).bytes(m.data());
    } else if (message instanceof SnapshotWanted m) {
      out.u8(Wire.SNAPSHOT_WANTED).uint(m.seq()).uint(m.maxSize()).uint(m.offset());
    } else if (message instanceof Heard m) {
      out.u8(Wire.HEARD).u8(m.slot()).str(m.player()).bytes(m.data());
      if (m.teamOnly()) {
        out.bool(true);
      }
    } else if (message instanceof Declined m) {
      out.u8(Wire.DECLINED).u8(m.type()).str(m.text());
    } else if (message instanceof Refusal m) {
      out.u8(Wire.ERROR).uint(m.code()).bool(m.retry()).str(m.text());
    } else {
      out.u8(((Unknown) message).type());
    }
    return out.toMessage();
  }

  /** Returns a whole FRAME. It is measured first, so that it is written only once. */
  public static byte[] frame(int seq, List<Entry> entries) {
    FrameWriter frame = new FrameWriter();
    entries.forEach(frame::add);
    return frame.finish(seq);
  }

  public static byte[] seatFields(Seat seat) {
    WireWriter out =
        new WireWriter()
            .u8(seat.slot())
            .str(seat.player())
            .bool(seat.connected())
            .bytes(seat.data());
    if (seat.team() > 0 || seat.confirmed() || seat.host()) {
      out.bytes(seat.pick()).u8(seat.team()).bool(seat.confirmed()).bool(seat.host());
    } else if (seat.pick().length > 0) {
      out.bytes(seat.pick());
    }
    return out.toBytes();
  }

  public static void claim(WireWriter out, Verdict.Claim claim) {
    out.u8(claim.slot()).str(claim.player()).bytes(claim.outcome());
  }

  private static void hello(WireWriter out, Hello m) {
    out.u8(Wire.HELLO).uint(Wire.VERSION).str(m.room()).str(m.profile()).str(m.player());
    out.bool(m.spectator()).bytes(m.key()).str(m.ticket()).str(m.match());
    out.uint(m.fromFrame()).bytes(m.data());
    Wishes wishes = m.wishes();
    OptionalInt historyHash = m.tail().historyHash();
    boolean hasWishes = !wishes.equals(Wishes.NONE) || historyHash.isPresent();
    if (m.tail().count() > 0) {
      out.uint(m.tail().count()).bytes(bigEndian(m.tail().crc()));
    } else if (hasWishes) {
      out.uint(0);
    }
    if (hasWishes) {
      out.str(wishes.pool())
          .u8(
              (wishes.givesSnapshots() ? 1 : 0)
                  | (wishes.takesSnapshot() ? 2 : 0)
                  | (wishes.movable() ? 4 : 0)
                  | (wishes.rematch() ? 8 : 0));
    }
    historyHash.ifPresent(hash -> out.bytes(bigEndian(hash)));
  }

  private static byte[] bigEndian(int value) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(value).array();
  }

  private static void welcome(WireWriter out, Welcome m) {
    out.u8(Wire.WELCOME).str(m.match()).str(m.room()).u8(m.slot()).uint(m.nextInput());
    out.uint(m.head()).uint(m.tickRateMilliHz()).bool(m.pacing() == Pacing.FIXED);
    out.u8(m.maxPlayers()).uint(m.maxInputBytes()).uint(m.maxInputLead()).uint(m.lateWindow());
    out.uint(m.idleTimeoutMs()).uint(m.reconnectWindowMs()).str(m.player());
    SnapshotInfo snapshot = m.snapshot();
    if (m.isDelayed() || snapshot != null || m.referee()) {
      out.uint(m.delayFrames());
    }
    if (snapshot != null) {
      out.uint(snapshot.size()).uint(snapshot.seq()).bytes(snapshot.hash());
    } else if (m.referee()) {
      out.uint(0);
    }
    if (m.referee()) {
      out.bool(true);
    }
  }

  private static void end(WireWriter out, End m) {
    out.u8(Wire.END).uint(m.frames()).u8(m.reason());
    Verdict verdict = m.verdict();
    if (verdict != null) {
      out.u8(verdict.kind().code()).list(verdict.claims(), claim -> claim(out, claim));
      out.list(verdict.silent(), out::str);
      if (!verdict.players().isEmpty()) {
        out.list(verdict.players(), player -> out.bytes(participant(player)));
      }
    }
  }

  private static byte[] participant(Verdict.Participant p) {
    WireWriter out =
        new WireWriter().u8(p.slot()).str(p.player()).u8(p.team()).sint(p.reportedAt());
    return out.u8(p.leftReason().map(LeftReason::code).orElse(0))
        .sint(p.leftAt())
        .sint(p.wrongAt())
        .toBytes();
  }

  private static void lobbyRequest(WireWriter out, LobbyRequest request) {
    if (request instanceof Confirm m) {
      out.bool(m.confirmed()).uint(m.seen());
    } else if (request instanceof SetData m) {
      out.bytes(m.data());
    } else if (request instanceof Remove m) {
      out.str(m.player());
    } else if (request instanceof JoinTeam m) {
      out.u8(m.team());
    }
  }
}
