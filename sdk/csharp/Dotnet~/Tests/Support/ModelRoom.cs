using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using Tickgate.Core;
using Tickgate.Protocol;

namespace Tickgate.Tests
{
    /// <summary>
    /// One room of two seats after docs/protocol.md, as far as the scenarios need it: no stall budget and no seat that
    /// expires. A client's mistake fails the test. The Java SDK's run of the same scenarios, against the real server,
    /// is what keeps this model honest.
    /// </summary>
    internal sealed class ModelRoom
    {
        private const long MaxCatchUpNanos = 200 * Nanos.Millisecond;
        private const int MaxInputLeadSeconds = 2;
        private const int InputsPerFrame = 8;
        private const int MessageBurst = 2000;

        private readonly VirtualTime time;
        private readonly Welcome terms;
        private readonly long inputTimeoutNanos;
        private readonly List<Place> seats = new();
        private Dictionary<int, (int Slot, ByteView Hash)>? hashes = new();
        private long? originNanos;
        private long openedNanos;
        private long wakeNanos;
        private byte[]? end;

        public ModelRoom(VirtualTime time, Func<string, JsonElement> setting)
        {
            this.time = time;
            int tickRate = setting("tickRate").GetInt32();
            inputTimeoutNanos = setting("inputTimeoutMs").GetInt32() * Nanos.Millisecond;
            terms = new Welcome
            {
                TickRateMilliHz = tickRate * 1000,
                Pacing = setting("pacing").GetString() == "strict" ? Pacing.Strict : Pacing.Fixed,
                MaxInputBytes = setting("maxInputBytes").GetInt32(),
                MaxInputLead = MaxInputLeadSeconds * tickRate,
                LateWindow = (setting("lateInputWindowMs").GetInt32() * tickRate + 999) / 1000,
                ReconnectWindowMs = setting("reconnectWindowMs").GetInt32(),
            };
            time.EveryMs(500, ReportMargins);
            time.EveryMs(5000, () => TellAll(ServerCodec.Message(MessageType.Ping, w => w.Uint(0))));
        }

        /// <summary>Whole messages.</summary>
        public List<byte[]> Frames { get; } = new();

        public void Accept(Pipe pipe)
        {
            Place? seat = null;
            double allowance = MessageBurst;
            long lastNanos = time.NowNanos;
            pipe.Server.OnEof = () =>
            {
                if (seat?.Pipe == pipe) seat.Pipe = null;
            };
            pipe.Server.OnBytes = bytes =>
            {
                foreach ((MessageType type, WireReader fields) in ServerCodec.Split(bytes))
                {
                    allowance = Math.Min(MessageBurst, allowance + (time.NowNanos - lastNanos) / 1e6) - 1;
                    lastNanos = time.NowNanos;
                    Check.That(allowance >= 0, "the client keeps to the rate limit");
                    if (seat == null) seat = Admit(ServerCodec.ReadHello(fields), pipe);
                    else if (seat.Pipe == pipe) OnMessage(seat, type, fields);
                }
                SealDue();
            };
        }

        public void End(EndReason reason)
        {
            end = ServerCodec.Message(MessageType.End, w => w.Uint(Frames.Count).U8((int)reason));
            seats.ForEach(seat => seat.Dismiss(end));
        }

        private Place Admit(Hello hello, Pipe pipe)
        {
            IEnumerable<byte[]> proven = Frames.GetRange(hello.FromFrame - hello.TailCount, hello.TailCount);
            Check.Equal(proven.Aggregate(0u, (crc, frame) => Crc32.Append(crc, new WireReader(frame).Bytes("frame"))), hello.TailCrc);
            Place? seat = seats.Find(held => held.Seat.Player == hello.Player);
            bool isNew = seat == null;
            if (seat == null) seats.Add(seat = new Place(new Seat(seats.Count, hello.Player, true, hello.Data)));
            seat.Dismiss(ServerCodec.Refusal(ErrorCode.Replaced));
            (seat.Pipe, seat.LastSeq, seat.IsLoaded) = (pipe, seat.NextInput - 1, false);
            seat.Inputs.Clear();
            (terms.Slot, terms.NextInput, terms.Head) = (seat.Seat.Slot, seat.NextInput, Frames.Count);
            seat.Tell(ServerCodec.Welcome(terms));
            Seat[] all = seats.Select(each => each.Seat).ToArray();
            if (all.Length < 2) seat.Tell(ServerCodec.Roster(all));
            else if (isNew) TellAll(ServerCodec.Start(all));
            else seat.Tell(ServerCodec.Start(all));
            SendFrames(seat, hello.FromFrame, int.MaxValue);
            if (end != null) seat.Dismiss(end);
            return seat;
        }

        private void OnMessage(Place seat, MessageType type, WireReader r)
        {
            if (type == MessageType.Ping) seat.Tell(ServerCodec.Message(MessageType.Pong, w => w.Bytes(r.Bytes("data"))));
            if (type == MessageType.Input) OnInput(seat, r.Uint("seq"), r.List("payloads", item => item.Bytes("payload"), Wire.MaxPayloads));
            if (type == MessageType.Resend) SendFrames(seat, r.Uint("from"), r.Uint("count"));
            if (type == MessageType.Checksum) OnChecksum(seat.Seat.Slot, r.Uint("seq"), r.Bytes("hash"));
            if (type != MessageType.Leave) return;
            (seat.IsLeaving, seat.IsAwaited) = (true, false);
            seat.Dismiss(null);
        }

        private void OnInput(Place seat, int seq, ByteView[] payloads)
        {
            Check.That(seq <= Frames.Count + terms.MaxInputLead, "the input is within the lead");
            Check.That(payloads.Sum(payload => payload.Length) <= terms.MaxInputBytes, "the input is within maxInputBytes");
            seat.IsLoaded = true;
            if (seq <= seat.LastSeq) return;
            seat.LastSeq = seq;
            seat.IsAwaited |= seq >= Frames.Count;
            if (payloads.Length > 0) seat.Inputs.Add((seq, payloads));
            if (originNanos != null) seat.LeastMarginNanos = Math.Min(seat.LeastMarginNanos, DueNanos(seq) - time.NowNanos);
        }

        private void OnChecksum(int slot, int seq, ByteView hash)
        {
            if (hashes == null || hashes.TryAdd(seq, (slot, hash)) || hashes[seq].Hash == hash) return;
            (int firstSlot, ByteView first) = hashes[seq];
            TellAll(ServerCodec.Message(MessageType.Desync, w => w.Uint(seq).Uint(2).U8(firstSlot).Bytes(first).U8(slot).Bytes(hash)));
            hashes = null;
        }

        private long DueNanos(int seq) => originNanos!.Value + seq * 1000 * Nanos.Second / terms.TickRateMilliHz;

        private void SealDue()
        {
            if (seats.Count == 2 && seats.All(seat => seat.IsLoaded)) originNanos ??= time.NowNanos;
            while (originNanos != null && end == null)
            {
                int seq = Frames.Count;
                List<Place> late = seats.FindAll(seat => terms.Pacing == Pacing.Strict && seat.IsAwaited && seat.LastSeq < seq);
                long sealNanos = Math.Max(DueNanos(seq), openedNanos) + (late.Count > 0 ? inputTimeoutNanos : 0);
                if (time.NowNanos < sealNanos)
                {
                    if (wakeNanos != sealNanos) time.At(wakeNanos = sealNanos, SealDue);
                    return;
                }
                late.ForEach(seat => seat.IsAwaited = false);
                originNanos += Math.Max(0, time.NowNanos - DueNanos(seq) - MaxCatchUpNanos);
                openedNanos = time.NowNanos;
                Frames.Add(ServerCodec.Frame(seq, seats.SelectMany(seat => TakeEntries(seat, seq)).ToArray()));
                TellAll(Frames[seq]);
            }
        }

        private IEnumerable<Entry> TakeEntries(Place seat, int seq)
        {
            int slot = seat.Seat.Slot;
            if (seq == 0) yield return Entry.Joined(seat.Seat);
            seat.Inputs.RemoveAll(input => input.Seq < seq - terms.LateWindow);
            for (int taken = 0; taken < InputsPerFrame && seat.Inputs.Count > 0 && seat.Inputs[0].Seq <= seq; taken++)
            {
                (int inputSeq, ByteView[] payloads) = seat.Inputs[0];
                seat.Inputs.RemoveAt(0);
                seat.NextInput = inputSeq + 1;
                foreach (ByteView payload in payloads) yield return inputSeq == seq ? Entry.Input(slot, payload) : Entry.LateInput(slot, inputSeq, payload);
            }
            if (!seat.IsLeaving || seat.Inputs.Count > 0) yield break;
            seat.IsLeaving = false;
            yield return Entry.Left(slot, LeftReason.Left);
        }

        private void ReportMargins()
        {
            foreach (Place seat in seats.Where(each => each.LeastMarginNanos != Nanos.Never))
            {
                int marginMs = (int)Math.Floor(seat.LeastMarginNanos / 1e6);
                seat.Tell(ServerCodec.Message(MessageType.Timing, w => w.Uint(Frames.Count).Uint((marginMs << 1) ^ (marginMs >> 31))));
                seat.LeastMarginNanos = Nanos.Never;
            }
        }

        private void SendFrames(Place seat, int from, int count) => Frames.Skip(from).Take(count).ToList().ForEach(seat.Tell);

        private void TellAll(byte[] message) => seats.ForEach(seat => seat.Tell(message));

        private sealed class Place
        {
            public readonly Seat Seat;
            public readonly List<(int Seq, ByteView[] Payloads)> Inputs = new();
            public Pipe? Pipe;
            public int NextInput, LastSeq;
            public long LeastMarginNanos = Nanos.Never;
            public bool IsLoaded, IsAwaited, IsLeaving;

            public Place(Seat seat) => Seat = seat;

            public void Tell(byte[] message) => Pipe?.Write(Pipe.Client, message);

            public void Dismiss(byte[]? lastMessage)
            {
                if (lastMessage != null) Tell(lastMessage);
                Pipe?.HangUp(Pipe.Server);
                Pipe = null;
            }
        }
    }
}
