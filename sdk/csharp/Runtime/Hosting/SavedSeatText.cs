using System;
using Tickgate.Protocol;

namespace Tickgate.Hosting
{
    /// <summary>What it takes to get a seat back, as text. docs/java-sdk.md gives the format.</summary>
    internal static class SavedSeatText
    {
        private const string Prefix = "seat1.";

        public static string Format(string match, string player, bool spectator, ByteView key)
        {
            byte[] fields = new WireWriter().Str(match).Str(player).Bool(spectator).Bytes(key).Written.ToArray();
            return Prefix + Convert.ToBase64String(fields).TrimEnd('=').Replace('+', '-').Replace('/', '_');
        }

        public static Hello Parse(string text)
        {
            text = text.Trim();
            if (!text.StartsWith(Prefix, StringComparison.Ordinal)) throw new ArgumentException("this is not a seat that Match.SavedSeat gave");
            string base64 = text.Substring(Prefix.Length).Replace('-', '+').Replace('_', '/');
            try
            {
                var r = new WireReader(Convert.FromBase64String(base64.PadRight((base64.Length + 3) / 4 * 4, '=')));
                return new Hello
                {
                    Match = r.Str("match"),
                    Player = r.Str("player"),
                    Spectator = r.Bool("role"),
                    Key = r.Bytes("key", Wire.MinKeyBytes, Wire.MaxKeyBytes),
                };
            }
            catch (Exception e) when (e is FormatException or WireException)
            {
                throw new ArgumentException("the saved seat is cut short or damaged", e);
            }
        }
    }
}
