using System;
using System.Collections.Generic;
using Tickgate.Core;

namespace Tickgate.Hosting
{
    /// <summary>Shields the core from a transport, which may call back at once, or throw.</summary>
    internal sealed class TransportNetwork : INetwork
    {
        private readonly ITransport transport;
        private readonly Driver driver;
        private readonly Dictionary<int, IConnection> connections = new();

        public TransportNetwork(ITransport transport, Driver driver)
        {
            this.transport = transport;
            this.driver = driver;
        }

        public bool CanOpen(string url) => transport.CanOpen(url);

        public void Open(int link, string url)
        {
            var events = new LinkEvents(driver, link);
            try
            {
                connections[link] = transport.Open(url, events);
            }
            catch (Exception e)
            {
                events.OnClosed(e.Message);
            }
        }

        public void Send(int link, ByteView messages)
        {
            try
            {
                connections[link].Send(messages);
            }
            catch (Exception e)
            {
                new LinkEvents(driver, link).OnClosed(e.Message);
            }
        }

        public void Close(int link)
        {
            if (!connections.TryGetValue(link, out IConnection connection)) return;
            connections.Remove(link);
            try
            {
                connection.Close();
            }
            catch (Exception)
            {
                // The core is done with this link either way, and must get to the end of its call.
            }
        }

        private sealed class LinkEvents : IConnectionEvents
        {
            private readonly Driver driver;
            private readonly int link;

            public LinkEvents(Driver driver, int link) => (this.driver, this.link) = (driver, link);

            public void OnOpened() => driver.Post((core, nowNanos) => core.OnOpened(link, nowNanos));

            public void OnClosed(string cause) => driver.Post((core, nowNanos) => core.OnClosed(link, cause, nowNanos));

            public void OnDistrusted(string cause) => driver.Post((core, nowNanos) => core.OnDistrusted(link, cause, nowNanos));

            public void OnBytes(ByteView bytes)
            {
                if (driver.IsEntered)
                {
                    PostCopy(bytes.ToArray());
                    return;
                }
                using Driver.Call call = driver.Enter();
                driver.Live!.OnBytes(link, bytes, call.NowNanos);
            }

            private void PostCopy(byte[] copy) => driver.Post((core, nowNanos) => core.OnBytes(link, copy, nowNanos));
        }
    }
}
