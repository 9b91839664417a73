using System;
using System.IO;
using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Tickgate.Sockets;

namespace Tickgate.Tests
{
    internal static class SocketTests
    {
        private static readonly DateTimeOffset Now = DateTimeOffset.UtcNow;

        public static void AWebSocketJoinsFragmentsAndAnswersPings()
        {
            // A first fragment, a ping, a last fragment with a two-byte length, and a close.
            var wire = new Duplex("0202aabb" + "890107" + "807e0001cc" + "8800");
            using var received = new MemoryStream();
            new WebSocketStream(wire).CopyTo(received);
            Check.Equal("AABBCC", Convert.ToHexString(received.ToArray()));
            byte[] pong = wire.Written;
            Check.Equal((0x8a, 0x81, 7), ((int)pong[0], (int)pong[1], pong[6] ^ pong[2]));
        }

        public static void AWebSocketRefusesWhatAGatewayNeverSends()
        {
            Check.Throws<IOException>("kind 1", () => new WebSocketStream(new Duplex("810161")).ReadByte());
            Check.Throws<IOException>("masked", () => new WebSocketStream(new Duplex("828100000000aa")).ReadByte());
            Check.Throws<IOException>("never does", () => new WebSocketStream(new Duplex("827fffffffffffffffff")).ReadByte());
            string wrongKey = Convert.ToHexString(System.Text.Encoding.ASCII.GetBytes("HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: x\r\n\r\n"));
            Check.Throws<IOException>("wrong key", () => WebSocketHandshake.Upgrade(new Duplex(wrongKey), new Uri("ws://node/ws")));
        }

        public static void ACertificateMustBeForTheHostInDateAndForServers()
        {
            using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
            var request = new CertificateRequest("CN=authority", key, HashAlgorithmName.SHA256);
            request.CertificateExtensions.Add(new X509BasicConstraintsExtension(true, false, 0, true));
            using X509Certificate2 root = request.CreateSelfSigned(Now.AddDays(-9), Now.AddDays(9));
            var authority = new PrivateAuthority(root.ExportCertificatePem());
            using X509Certificate2 good = Issue(root, 1), expired = Issue(root, -1), forClients = Issue(root, 1, "1.3.6.1.5.5.7.3.2");

            foreach (string host in "game.test EU.nodes.test 127.0.0.1".Split(' ')) Check.Equal(null, authority.FaultOf(good, null, host));
            foreach (string host in "nodes.test a.b.nodes.test xgame.test 127.0.0.2 common.test".Split(' '))
            {
                Check.Equal("is not for " + host, authority.FaultOf(good, null, host));
            }
            Check.Equal("is not trusted (NotTimeValid)", authority.FaultOf(expired, null, "game.test"));
            Check.Equal("is not trusted (NotValidForUsage)", authority.FaultOf(forClients, null, "game.test"));
        }

        private static X509Certificate2 Issue(X509Certificate2 root, int daysLeft, string usage = "1.3.6.1.5.5.7.3.1")
        {
            using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
            var names = new SubjectAlternativeNameBuilder();
            names.AddDnsName("game.test");
            names.AddDnsName("*.nodes.test");
            names.AddIpAddress(IPAddress.Loopback);
            for (int i = 0; i < 20; i++) names.AddDnsName($"a-long-list-needs-a-long-length-{i}.test");
            var request = new CertificateRequest("CN=common.test", key, HashAlgorithmName.SHA256);
            request.CertificateExtensions.Add(names.Build());
            request.CertificateExtensions.Add(new X509EnhancedKeyUsageExtension(new OidCollection { new Oid(usage) }, false));
            return request.Create(root, Now.AddDays(-2), Now.AddDays(daysLeft), new byte[] { 1 });
        }

        /// <summary>Gives its bytes one at a time, and keeps the last write.</summary>
        private sealed class Duplex : MemoryStream
        {
            public Duplex(string hex) : base(Convert.FromHexString(hex)) { }

            public byte[] Written { get; private set; } = Array.Empty<byte>();

            public override int Read(byte[] buffer, int offset, int count) => base.Read(buffer, offset, 1);

            public override void Write(byte[] buffer, int offset, int count) => Written = buffer[offset..(offset + count)];
        }
    }
}
