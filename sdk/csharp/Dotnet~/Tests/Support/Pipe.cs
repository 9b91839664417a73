using System;
using Tickgate.Core;

namespace Tickgate.Tests
{
    internal sealed class PipeEnd
    {
        public Action<byte[]> OnBytes = _ => { };
        public Action OnEof = () => { };
        public long ArrivalNanos;
        public bool IsClosed;
    }

    /// <summary>A TCP connection on the virtual clock: ordered, with delay, stalls and cuts.</summary>
    internal sealed class Pipe
    {
        private readonly VirtualTime time;
        private readonly Func<int> delayMs;
        private bool isCut;

        public Pipe(VirtualTime time, Func<int> delayMs) => (this.time, this.delayMs) = (time, delayMs);

        public PipeEnd Client { get; } = new();

        public PipeEnd Server { get; } = new();

        public void Write(PipeEnd to, byte[] bytes) => Carry(to, () => to.OnBytes(bytes));

        public void HangUp(PipeEnd from)
        {
            from.IsClosed = true;
            PipeEnd to = from == Client ? Server : Client;
            Carry(to, () => End(to));
        }

        /// <summary>From now on nothing gets through in either direction, and neither side is told.</summary>
        public void Cut() => isCut = true;

        /// <summary>Both sides get a reset at once, and what was under way is lost.</summary>
        public void Reset()
        {
            Cut();
            time.AfterMs(0, () => End(Server));
            time.AfterMs(0, () => End(Client));
        }

        public void Stall(PipeEnd to, int spanMs) => to.ArrivalNanos = Math.Max(to.ArrivalNanos, time.NowNanos + spanMs * Nanos.Millisecond);

        private static void End(PipeEnd end)
        {
            if (end.IsClosed) return;
            end.IsClosed = true;
            end.OnEof();
        }

        private void Carry(PipeEnd to, Action arrive)
        {
            Stall(to, delayMs());
            time.At(to.ArrivalNanos, () =>
            {
                if (!isCut && !to.IsClosed) arrive();
            });
        }
    }
}
