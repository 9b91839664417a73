using System;
using System.Diagnostics.CodeAnalysis;
using System.IO;
using System.Security.Cryptography;
using System.Text;
using Tickgate.Hosting;

namespace Tickgate.Sockets
{
    /// <summary>
    /// The opening of a WebSocket, after RFC 6455. .NET Standard's ClientWebSocket cannot be given a private authority.
    /// </summary>
    internal static class WebSocketHandshake
    {
        private const int MaxAnswerBytes = 16 << 10;

        public static WebSocketStream Upgrade(Stream stream, Uri uri)
        {
            string key = Convert.ToBase64String(SecureRandom.Bytes(16));
            string host = uri.HostNameType == UriHostNameType.IPv6 ? uri.Host : uri.IdnHost;
            byte[] request = Encoding.ASCII.GetBytes(
                $"GET {uri.PathAndQuery} HTTP/1.1\r\nHost: {host}{(uri.IsDefaultPort ? "" : ":" + uri.Port)}\r\n"
                + $"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n");
            stream.Write(request, 0, request.Length);

            var upgraded = new WebSocketStream(stream);
            string[] lines = ReadAnswer(upgraded).Split('\n');
            string[] status = lines[0].Trim().Split(' ');
            if (status.Length < 2 || status[1] != "101")
            {
                string got = status.Length < 2 ? "no HTTP answer" : "HTTP " + status[1];
                throw new IOException($"the WebSocket upgrade got {got}; a gateway's WebSocket is at /ws on its httpPort");
            }
            const string Header = "Sec-WebSocket-Accept:";
            string? accept = Array.Find(lines, line => line.StartsWith(Header, StringComparison.OrdinalIgnoreCase));
            if (accept?.Substring(Header.Length).Trim() != AcceptOf(key)) throw new IOException("the WebSocket upgrade was answered with the wrong key");
            return upgraded;
        }

        [SuppressMessage("Security", "CA5350", Justification = "RFC 6455 prescribes SHA-1, and it guards no secret.")]
        private static string AcceptOf(string key)
        {
            using var sha1 = new SHA1Managed();
            return Convert.ToBase64String(sha1.ComputeHash(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")));
        }

        private static string ReadAnswer(WebSocketStream stream)
        {
            const int BlankLine = 0x0d0a0d0a;
            var answer = new StringBuilder();
            for (int lastFour = 0; lastFour != BlankLine;)
            {
                if (answer.Length == MaxAnswerBytes) throw new IOException("the answer to the WebSocket upgrade has no end");
                int next = stream.ReadRawByte();
                lastFour = (lastFour << 8) | next;
                answer.Append((char)next);
            }
            return answer.ToString();
        }
    }
}
