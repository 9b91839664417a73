using System;
using System.Diagnostics;
using Tickgate.Core;

namespace Tickgate.Hosting
{
    /// <summary>
    /// A clock that never goes back and goes on through sleep. A phone's stopwatch stands still while it sleeps, and would
    /// have the SDK trust a connection that the server gave up long ago; the wall clock shows the gap.
    /// </summary>
    internal sealed class Clock
    {
        // Smaller differences are corrections of the wall clock.
        private const long MinSleepNanos = Nanos.Second;

        private readonly Func<long> awakeNanos;
        private readonly Func<long> wallNanos;
        private long wallLeadNanos;
        private long sleptNanos;

        public Clock(Func<long> awakeNanos, Func<long> wallNanos)
        {
            this.awakeNanos = awakeNanos;
            this.wallNanos = wallNanos;
            wallLeadNanos = wallNanos() - awakeNanos();
        }

        public static Clock OfDevice()
        {
            var stopwatch = Stopwatch.StartNew();
            DateTime origin = DateTime.UtcNow;
            return new Clock(
                () => stopwatch.Elapsed.Ticks * Nanos.PerTimeSpanTick,
                () => (DateTime.UtcNow - origin).Ticks * Nanos.PerTimeSpanTick);
        }

        public long NowNanos()
        {
            long awake = awakeNanos();
            long lead = wallNanos() - awake;
            if (lead - wallLeadNanos > MinSleepNanos) sleptNanos += lead - wallLeadNanos;
            wallLeadNanos = lead;
            return awake + sleptNanos;
        }
    }
}
