namespace Tickgate.Core
{
    /// <summary>Units of the core's clock, which is never negative.</summary>
    internal static class Nanos
    {
        public const long Millisecond = 1_000_000;
        public const long Second = 1000 * Millisecond;
        public const long PerTimeSpanTick = 100;

        /// <summary>A deadline that never comes.</summary>
        public const long Never = long.MaxValue;
    }
}
