using System;
using System.Net;
using System.Security.Cryptography.X509Certificates;

namespace Tickgate.Sockets
{
    /// <summary>
    /// Checks a certificate's alternative names. A runtime's own check cannot be relied on for a chain that it does not
    /// trust, as it may stop at the first fault.
    /// </summary>
    internal static class HostNames
    {
        private const string SubjectAlternativeName = "2.5.29.17";
        private const int SequenceTag = 0x30, DnsNameTag = 0x82, AddressTag = 0x87;

        public static bool Cover(X509Certificate2 certificate, string host)
        {
            ByteView extension = certificate.Extensions[SubjectAlternativeName]?.RawData ?? Array.Empty<byte>();
            if (!TakeElement(ref extension, out int tag, out ByteView names) || tag != SequenceTag) return false;
            bool isAddress = IPAddress.TryParse(host, out IPAddress address);
            while (TakeElement(ref names, out tag, out ByteView name))
            {
                if (isAddress ? tag == AddressTag && name == address.GetAddressBytes() : tag == DnsNameTag && Matches(name.ToText(), host))
                {
                    return true;
                }
            }
            return false;
        }

        // A wildcard stands for exactly the first label.
        private static bool Matches(string pattern, string host)
        {
            int firstDot = host.IndexOf('.');
            return pattern.Equals(host, StringComparison.OrdinalIgnoreCase)
                || (firstDot > 0 && pattern.Equals("*" + host.Substring(firstDot), StringComparison.OrdinalIgnoreCase));
        }

        // DER: a tag, then a length below 128 or the number of the length's bytes, then the content.
        private static bool TakeElement(ref ByteView rest, out int tag, out ByteView content)
        {
            tag = 0;
            content = default;
            if (rest.Length < 2) return false;
            tag = rest[0];
            int lengthBytes = rest[1] < 0x80 ? 0 : rest[1] - 0x80;
            int start = 2 + lengthBytes;
            if (lengthBytes > 2 || start > rest.Length) return false;
            int length = lengthBytes == 0 ? rest[1] : 0;
            for (int i = 2; i < start; i++) length = (length << 8) | rest[i];
            if (length > rest.Length - start) return false;
            content = rest.Slice(start, length);
            rest = rest.Slice(start + length, rest.Length - start - length);
            return true;
        }
    }
}
