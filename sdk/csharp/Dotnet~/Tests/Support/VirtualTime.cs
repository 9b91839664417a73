using System;
using System.Collections.Generic;
using Tickgate.Core;

namespace Tickgate.Tests
{
    /// <summary>A clock that jumps from one task to the next. Tasks due at one time run in the order given.</summary>
    internal sealed class VirtualTime
    {
        private readonly PriorityQueue<Action, (long AtNanos, long Order)> tasks = new();
        private long order;

        public long NowNanos { get; private set; }

        public void At(long atNanos, Action task) => tasks.Enqueue(task, (Math.Max(NowNanos, atNanos), order++));

        public void AfterMs(long delayMs, Action task) => At(NowNanos + delayMs * Nanos.Millisecond, task);

        public void EveryMs(long periodMs, Action task) => AfterMs(periodMs, () =>
        {
            EveryMs(periodMs, task);
            task();
        });

        public void AdvanceMs(long spanMs)
        {
            long endNanos = NowNanos + spanMs * Nanos.Millisecond;
            for (int atThisInstant = 0; tasks.TryPeek(out _, out (long AtNanos, long) due) && due.AtNanos <= endNanos;)
            {
                atThisInstant = due.AtNanos == NowNanos ? atThisInstant + 1 : 0;
                Check.That(atThisInstant < 100_000, "time moves on");
                NowNanos = due.AtNanos;
                tasks.Dequeue()();
            }
            NowNanos = endNanos;
        }
    }
}
