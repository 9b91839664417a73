using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Threading;

namespace Tickgate.Tests
{
    internal static class AllocationTests
    {
        private const int WarmUpFrames = 70;
        private const int MeasuredFrames = 120;

        // Both runtimes have it, but .NET Standard 2.0 does not.
        private static readonly Func<long> AllocatedBytes =
            (Func<long>)typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread").CreateDelegate(typeof(Func<long>));

        public static void TheCounterSeesASmallArray()
        {
            long before = AllocatedBytes();
            GC.KeepAlive(new byte[8]);
            Check.That(AllocatedBytes() > before, "the counter rises");
        }

        public static IEnumerable<(string, Action)> SteadyPlayAllocatesNothingOnTheGamesThread()
        {
            yield return ("TCP", () => Measure(Program.Setting("TCP")));
            yield return ("WSS", () => Measure(Program.Setting("WSS").Replace("127.0.0.1", "localhost")));
        }

        private static void Measure(string url)
        {
            string authority = File.ReadAllText(Path.Combine(Program.Setting("CERTIFICATES"), "authority.pem"));
            using Match match = TickgateClient.Join(url, JoinOptions.Player("ann").Room(Guid.NewGuid().ToString()).Profile("party").Trust(authority));
            var game = new Tally();
            var command = new byte[32];
            var waited = Stopwatch.StartNew();
            int landed = 0;
            long Play(int frames)
            {
                long before = AllocatedBytes();
                for (int goal = match.NextFrame + frames; match.NextFrame < goal && waited.Elapsed.TotalSeconds < 60; Thread.Sleep(4))
                {
                    foreach (Frame frame in match.Poll())
                    {
                        game.Step(frame);
                        landed += frame.Inputs.Count;
                        match.Checksum(frame.Seq, game.StateHash());
                        command[0] = (byte)(match.Alpha * 100 + match.Slot + match.FramesBehind + (match.IsOver ? 1 : 0));
                        match.Send(command);
                    }
                }
                return AllocatedBytes() - before;
            }

            match.Ready();
            Play(WarmUpFrames);
            // A reconnect allocates, and is not steady play. A starved machine can cause one.
            bool wasSteady;
            match.OnState += _ => wasSteady = false;
            long bytes;
            do
            {
                (wasSteady, landed) = (true, 0);
                bytes = Play(MeasuredFrames);
            }
            while (!wasSteady);
            Console.WriteLine($"{new Uri(url).Scheme}: {bytes} bytes on the game's thread in {MeasuredFrames} frames with {landed} commands");
            Check.That(landed > 0 && waited.Elapsed.TotalSeconds < 60, "the frames were played");
            Check.Equal(0, bytes);
        }
    }
}
