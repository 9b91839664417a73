namespace Tickgate.Protocol
{
    /// <summary>The CRC-32 of gzip, which .NET Standard lacks.</summary>
    internal static class Crc32
    {
        private static readonly uint[] Table = MakeTable();

        /// <summary>Goes on from the CRC of earlier bytes, which is 0 for none.</summary>
        public static uint Append(uint crc, ByteView bytes)
        {
            crc = ~crc;
            for (int i = 0; i < bytes.Length; i++) crc = Table[(crc ^ bytes[i]) & 0xff] ^ (crc >> 8);
            return ~crc;
        }

        private static uint[] MakeTable()
        {
            var table = new uint[256];
            for (uint i = 0; i < table.Length; i++)
            {
                table[i] = i;
                for (int bit = 0; bit < 8; bit++) table[i] = (table[i] >> 1) ^ ((table[i] & 1) * 0xedb88320);
            }
            return table;
        }
    }
}
