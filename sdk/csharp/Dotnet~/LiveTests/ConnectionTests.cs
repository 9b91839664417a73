using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;

namespace Tickgate.Tests
{
    internal static class ConnectionTests
    {
        private static readonly string[] Schemes = { "TLS", "WSS" };

        public static IEnumerable<(string, Action)> Encrypted()
        {
            foreach (string scheme in Schemes)
            {
                string byName = Program.Setting(scheme).Replace("127.0.0.1", "localhost");
                yield return ($"{scheme} plays with a private authority", () => Plays(byName));
                yield return ($"{scheme} refuses another host name", () => Refuses(Program.Setting(scheme), "authority", "is not for 127.0.0.1"));
                yield return ($"{scheme} refuses a signature by another key", () => Refuses(byName, "impostor", "certificate is not trusted"));
                yield return ($"{scheme} refuses what the platform does not trust", () => Refuses(byName, null, "certificate is not trusted"));
            }
        }

        public static void AWrongPathIsExplained() => Refuses(Program.Setting("WS") + "x", null, "WebSocket is at /ws");

        public static void SuspendEndsEveryThread()
        {
            using var table = new Table();
            (Client ann, Client bob) = table.Duel();
            Table.Await("each match has three threads", () => SdkThreads() == 6);
            ann.Match.Suspend();
            bob.Match.Suspend();
            Table.Await("no thread is left", () => SdkThreads() == 0);
        }

        private static int SdkThreads()
        {
            try
            {
                return Directory.GetDirectories("/proc/self/task")
                    .Count(task => File.ReadAllText(task + "/comm").StartsWith("tickgate-", StringComparison.Ordinal));
            }
            catch (IOException)
            {
                // One ended while they were counted.
                return -1;
            }
        }

        private static string Pem(string name) => File.ReadAllText(Path.Combine(Program.Setting("CERTIFICATES"), name + ".pem"));

        private static void Plays(string url)
        {
            using var table = new Table();
            Client ann = table.Add(table.Player("ann").Trust(Pem("unrelated") + Pem("authority")), url);
            Client bob = table.Add(table.Player("bob").Trust(Pem("authority")), url);
            table.Until("it starts", () => ann.Match.HasStarted || ann.Match.IsOver);
            Check.Equal(null, ann.Match.Failure);
            ann.Match.Send(new byte[16_000]);
            table.Until("the command lands", () => bob.Commands.Count == 1);
            table.AssertInStep(ann, bob);
        }

        private static void Refuses(string url, string? authority, string expectedCause)
        {
            var outcome = new FirstOutcome();
            IConnection connection = new SocketTransport(authority == null ? null : Pem(authority)).Open(url, outcome);
            Table.Await("the connection has an outcome", () => outcome.Text != null);
            connection.Close();
            Check.That(outcome.Text!.Contains(expectedCause), $"'{outcome.Text}' holds '{expectedCause}'");
        }

        private sealed class FirstOutcome : IConnectionEvents
        {
            private string? text;

            public string? Text => Volatile.Read(ref text);

            public void OnOpened() => OnClosed("opened");

            public void OnBytes(ByteView bytes) => OnClosed("bytes");

            public void OnClosed(string cause) => Interlocked.CompareExchange(ref text, cause, null);
        }
    }
}
