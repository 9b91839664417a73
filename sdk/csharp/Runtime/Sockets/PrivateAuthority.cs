using System;
using System.Collections.Generic;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Tickgate.Sockets
{
    /// <summary>Accepts a server only if its certificate is for its name, and leads to one of a few trusted ones.</summary>
    internal sealed class PrivateAuthority
    {
        private const string Begin = "-----BEGIN CERTIFICATE-----";
        private const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";
        // The platform does not know this authority; that is made up for by finding it in the chain.
        private const X509ChainStatusFlags Expected = X509ChainStatusFlags.UntrustedRoot | X509ChainStatusFlags.PartialChain;

        private readonly List<X509Certificate2> trusted = new();

        public PrivateAuthority(string pem)
        {
            string[] blocks = pem.Split(new[] { Begin }, StringSplitOptions.None);
            try
            {
                for (int i = 1; i < blocks.Length; i++) trusted.Add(new X509Certificate2(Convert.FromBase64String(blocks[i].Split('-')[0])));
            }
            catch (Exception e) when (e is FormatException or CryptographicException)
            {
                throw new ArgumentException("Trust needs the text of PEM certificates: " + e.Message, e);
            }
            if (trusted.Count == 0) throw new ArgumentException("Trust needs the text of PEM certificates: there is none");
        }

        /// <summary>Null if the certificate is good, else what is wrong with it, as the end of a sentence.</summary>
        public string? FaultOf(X509Certificate? certificate, X509Chain? presented, string host)
        {
            if (certificate == null) return "is missing";
            using var leaf = new X509Certificate2(certificate.GetRawCertData());
            if (!HostNames.Cover(leaf, host)) return $"is not for {host}";

            using var chain = new X509Chain();
            chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
            chain.ChainPolicy.ApplicationPolicy.Add(new Oid(ServerAuthentication));
            chain.ChainPolicy.ExtraStore.AddRange(trusted.ToArray());
            if (presented != null) chain.ChainPolicy.ExtraStore.AddRange(presented.ChainPolicy.ExtraStore);
            try
            {
                chain.Build(leaf);
            }
            catch (Exception e) when (e is CryptographicException or NotSupportedException)
            {
                return $"cannot be checked (under Mono, Trust needs RSA certificates): {e.Message}";
            }
            foreach (X509ChainStatus status in chain.ChainStatus)
            {
                if ((status.Status & ~Expected) != 0) return $"is not trusted ({status.Status})";
            }
            foreach (X509ChainElement element in chain.ChainElements)
            {
                ByteView link = element.Certificate.RawData;
                if (trusted.Exists(known => link == known.RawData)) return null;
            }
            return "is not trusted: it does not come from the given authority";
        }
    }
}
