using System.Linq;

namespace Tickgate.Tests
{
    /// <summary>Tests that need no server. An argument picks those whose names hold it.</summary>
    internal static class Program
    {
        public static int Main(string[] args) => Runner.Run(args.FirstOrDefault() ?? "");
    }
}
