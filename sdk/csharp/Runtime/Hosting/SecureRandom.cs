using System.Security.Cryptography;

namespace Tickgate.Hosting
{
    internal static class SecureRandom
    {
        public static byte[] Bytes(int count)
        {
            var bytes = new byte[count];
            // Made by name: some runtimes' Create() finds its class by reflection, which code stripping breaks.
            using var source = new RNGCryptoServiceProvider();
            source.GetBytes(bytes);
            return bytes;
        }
    }
}
