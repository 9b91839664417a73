using System;

namespace Tickgate.Core
{
    /// <summary>
    /// Paces frames for the game. Its clock runs a little faster or slower than the tick rate to keep a few frames in hand,
    /// so that jitter on the network is not jitter on the screen.
    /// </summary>
    internal sealed class Playout
    {
        private const double SpeedChangePerFrame = 0.1;
        private const double MaxSpeedChange = 0.25;
        // Further behind than both of these, running a little faster would take too long.
        private const double FastForwardFrames = 3;
        private const double FastForwardSeconds = 0.25;

        private readonly CoreOptions options;
        private readonly double tickRate;
        private long lastNanos;

        public Playout(CoreOptions options, int tickRateMilliHz, long nowNanos)
        {
            this.options = options;
            tickRate = tickRateMilliHz / 1000.0;
            lastNanos = nowNanos;
        }

        public double Alpha { get; private set; } = 1;

        /// <summary>How many of the available frames to hand out now, up to a limit.</summary>
        public int Due(int available, int limit, bool moreToCome, long nowNanos)
        {
            double elapsedFrames = (nowNanos - lastNanos) / 1e9 * tickRate;
            lastNanos = nowNanos;
            double position = options.BufferFrames > 0 ? Buffered(available, moreToCome, elapsedFrames)
                : available > 0 ? available
                : Alpha + elapsedFrames;
            int count = (int)Math.Min(position, Math.Min(Math.Min(available, limit), options.MaxFramesPerPoll));
            Alpha = Math.Min(1, position - count);
            return count;
        }

        // How far to move on from the last frame handed out, in frames.
        private double Buffered(int available, bool moreToCome, double elapsedFrames)
        {
            double onTarget = available - (options.BufferFrames - 1);
            double behind = onTarget - (Alpha + elapsedFrames);
            if (behind > Math.Max(FastForwardFrames, FastForwardSeconds * tickRate)) return onTarget;
            double change = Math.Max(moreToCome ? -MaxSpeedChange : 0, Math.Min(MaxSpeedChange, behind * SpeedChangePerFrame));
            return Alpha + elapsedFrames * (1 + change);
        }
    }
}
