using System.Linq;
using System.Reflection;
using Tickgate.Samples;
using UnityEngine;

namespace Tickgate.Tests
{
    internal static class UnitySampleTests
    {
        public static void TheCubeMovesAndComesBackAfterAReloadOfScripts()
        {
            using var table = new Table();
            Client bob = table.Add(table.Player("bob"));
            table.Until("bob waits", () => bob.Roster.Count == 1);
            var script = new LockstepPlayer { url = Program.Setting("TCP"), room = table.Room };
            // A seat of a match that is long gone.
            PlayerPrefs.SetString($"tickgate.seat.{table.Room}.ann", "seat1.Am0xA2FubgAQAAECAwQFBgcICQoLDA0ODw");
            void MoveRightTo(int x)
            {
                Tell(script, "OnEnable");
                Input.Pressed.Add(KeyCode.RightArrow);
                table.Until($"the cube is at {x}", () =>
                {
                    Tell(script, "Update");
                    return script.transform.position.x == x;
                });
            }

            MoveRightTo(1);
            Tell(script, "OnApplicationPause", true);
            Check.Equal(1, PlayerPrefs.OnDisk.Count);
            Tell(script, "OnDisable");
            MoveRightTo(2);
            Tell(script, "OnDisable");
            Check.Equal(2, bob.Entries.Count(entry => entry.Kind == EntryKind.Joined));
        }

        private static void Tell(MonoBehaviour script, string message, params object[] arguments) =>
            script.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(script, arguments);
    }
}
