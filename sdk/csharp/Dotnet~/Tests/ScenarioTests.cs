using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using Tickgate.Protocol;

namespace Tickgate.Tests
{
    internal static class ScenarioTests
    {
        private static readonly int[] TickRates = { 10, 20, 30, 60 };
        private static readonly int[] LateWindowsMs = { 0, 300, 5000 };

        public static IEnumerable<(string, Action)> Shared() =>
            TestData.Read("scenarios.json").Items("scenarios")
                .Select(each => (each.Text("name"), (Action)(() => new Scenario(each).Run(each.GetProperty("steps")))));

        public static IEnumerable<(string, Action)> UnderRandomFaultsEachCommandLandsOnceOrIsReported() =>
            Enumerable.Range(1, 40).Select(seed => ($"seed {seed}", (Action)(() => RunRandomFaults(seed))));

        private static void RunRandomFaults(int seed)
        {
            int tickRate = TickRates[seed / 2 % TickRates.Length];
            var profile = new { tickRate, pacing = seed % 2 == 1 ? "strict" : "fixed", lateInputWindowMs = LateWindowsMs[seed / 2 % LateWindowsMs.Length] };
            var scenario = new Scenario(JsonSerializer.SerializeToElement(new { profile }), seed);
            for (int step = 0; step < 400; step++)
            {
                scenario.Step(RandomStep(scenario.Random.NextBoolean() ? "ann" : "bob", scenario.Random.NextInt));
                scenario.Step("wait", 50);
            }
            foreach (Scenario.Person person in scenario.People)
            {
                scenario.Step("offline", person.Name, false);
                scenario.Step("polling", person.Name, true);
                scenario.Step("delay", person.Name, 1, 0);
            }
            scenario.Step("wait", 30_000);
            scenario.Step("mark", "ann");
            scenario.Step("wait", 2000);

            scenario.Step("expect", "ann", "frames", 2 * tickRate - 2, 2 * tickRate + 2);
            foreach (Scenario.Person person in scenario.People)
            {
                scenario.Step("expect", person.Name, "state", "PLAYING");
                scenario.Step("expect", person.Name, "framesBehind", 0, 5);
                Check.Sequence(Enumerable.Range(0, person.Sent), scenario.Landed(person).Concat(Scenario.Dropped(person)).Order());
                person.App.Frames.ForEach(frame => Check.Equal(new WireReader(scenario.Room.Frames[frame.Seq]).Bytes("frame"), frame.Raw));
            }
        }

        private static object[] RandomStep(string who, Func<int, int> upTo) => upTo(90) switch
        {
            0 => new object[] { "reset", who },
            1 => new object[] { "cut", who },
            2 => new object[] { "reconnect", who },
            3 => new object[] { "stallUp", who, upTo(6000) },
            4 => new object[] { "stallDown", who, upTo(6000) },
            5 => new object[] { "delay", who, upTo(200), upTo(150) },
            6 => new object[] { "offline", who, upTo(3) == 0 },
            7 => new object[] { "polling", who, upTo(3) > 0 },
            8 => new object[] { "send", who, upTo(200) },
            _ => new object[] { "send", who, upTo(3) },
        };
    }
}
