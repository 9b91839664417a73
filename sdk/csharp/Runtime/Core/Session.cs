using System;
using Tickgate.Protocol;

namespace Tickgate.Core
{
    /// <summary>What a client has from its first WELCOME on: its inputs, their timing, and its pacing.</summary>
    internal sealed class Session
    {
        private readonly Uplink uplink;
        private bool skipTiming;
        private long statusDueNanos;

        public Session(CoreOptions options, Welcome first, Uplink uplink, EventQueue events, long nowNanos)
        {
            this.uplink = uplink;
            Inputs = new InputSender(first, uplink, events);
            Steering = new DelaySteering(first, uplink.RoundTripNanos);
            Playout = new Playout(options, first.TickRateMilliHz, nowNanos);
        }

        public InputSender Inputs { get; }

        public DelaySteering Steering { get; }

        public Playout Playout { get; }

        public void OnResumed(Welcome welcome)
        {
            // The first report after a resume is about inputs that were sent again, not about the link.
            skipTiming = true;
            statusDueNanos = 0;
            Inputs.OnWelcome(welcome);
        }

        public void OnTiming(Timing timing, bool caughtUp)
        {
            if (!skipTiming && caughtUp) Steering.OnTiming(timing.MarginMs, uplink.RoundTripNanos);
            skipTiming = false;
        }

        /// <summary>It needs no timer, as PING and PONG wake the core every second.</summary>
        public void SendStatusIfDue(int backlog, long nowNanos)
        {
            if (nowNanos < statusDueNanos) return;
            statusDueNanos = nowNanos + Nanos.Second;
            uplink.Out?.Status(Math.Max(0, backlog), (int)(uplink.RoundTripNanos / Nanos.Millisecond));
        }
    }
}
