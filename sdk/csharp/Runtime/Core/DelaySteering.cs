using System;
using Tickgate.Protocol;

namespace Tickgate.Core
{
    /// <summary>Chooses how many frames ahead inputs are sent: up quickly when they are late, down slowly.</summary>
    internal sealed class DelaySteering
    {
        private const long SafetyNanos = 15 * Nanos.Millisecond;
        private const long MinRaiseNanos = 100 * Nanos.Millisecond;
        private const long TimingIntervalNanos = 500 * Nanos.Millisecond;
        // Four seconds of TIMING.
        private const int History = 8;

        private readonly long periodNanos;
        private readonly int maxDelay;
        private readonly int[] needed = new int[History];
        private readonly int[] used = new int[History];
        private int newest;

        public DelaySteering(Welcome welcome, long roundTripNanos)
        {
            periodNanos = 1000 * Nanos.Second / welcome.TickRateMilliHz;
            maxDelay = Math.Max(1, welcome.MaxInputLead);
            Delay = FramesFor(roundTripNanos);
            for (int i = 0; i < History; i++) used[i] = Delay;
        }

        public int Delay { get; private set; }

        public void OnTiming(int marginMs, long roundTripNanos)
        {
            newest = (newest + 1) % History;
            used[newest] = Delay;
            needed[newest] = FramesFor(DelayBehindReport(roundTripNanos) * periodNanos - marginMs * Nanos.Millisecond);
            int target = Math.Max(needed[newest], SecondHighestNeeded());
            Delay = target > Delay ? Math.Min(target, 2 * Delay + FramesFor(MinRaiseNanos)) : Delay - (Delay - target + 1) / 2;
        }

        // Not the highest, so that one hiccup does not cost seconds of lag while a pattern is heeded.
        private int SecondHighestNeeded()
        {
            int highest = 0, second = 0;
            foreach (int frames in needed)
            {
                second = Math.Max(second, Math.Min(highest, frames));
                highest = Math.Max(highest, frames);
            }
            return second;
        }

        // A report also covers inputs that left before the last changes; counting those twice would overshoot.
        private int DelayBehindReport(long roundTripNanos)
        {
            long spanNanos = Math.Max(roundTripNanos, Delay * periodNanos);
            long reportsBack = Math.Min(History - 1, 1 + (spanNanos + TimingIntervalNanos / 2) / TimingIntervalNanos);
            int lowest = Delay;
            for (int back = 1; back <= reportsBack; back++) lowest = Math.Min(lowest, used[(newest - back + History) % History]);
            return lowest;
        }

        private int FramesFor(long leadNanos) =>
            (int)Math.Max(1, Math.Min(maxDelay, (leadNanos + SafetyNanos + periodNanos - 1) / periodNanos));
    }
}
