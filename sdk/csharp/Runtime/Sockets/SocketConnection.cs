using System;
using System.IO;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Threading;
using Tickgate.Protocol;

namespace Tickgate.Sockets
{
    /// <summary>One connection, with a thread that opens it and writes, and one that reads, so that the game never waits.</summary>
    internal sealed class SocketConnection : IConnection
    {
        // Far more than a resume sends; a link this far behind is as good as lost.
        private const int MaxQueuedBytes = 32 << 20;
        private const int BufferBytes = 16 << 10;

        private readonly Uri uri;
        private readonly PrivateAuthority? authority;
        private readonly int firstAddress;
        private readonly IConnectionEvents events;
        private readonly object gate = new();
        // Each write behind its length, as each has to be one WebSocket message.
        private WireWriter queued = new(BufferBytes);
        private Socket? socket;
        private volatile string? certificateFault;
        private bool closed;

        public SocketConnection(Uri uri, PrivateAuthority? authority, int firstAddress, IConnectionEvents events)
        {
            this.uri = uri;
            this.authority = authority;
            this.firstAddress = firstAddress;
            this.events = events;
            new Thread(ConnectAndWrite) { IsBackground = true, Name = "tickgate-writer" }.Start();
        }

        public void Send(ByteView messages)
        {
            lock (gate)
            {
                if (queued.Size > MaxQueuedBytes) throw new IOException("the server takes no more bytes");
                queued.Bytes(messages);
                Monitor.Pulse(gate);
            }
        }

        public void Close()
        {
            lock (gate)
            {
                closed = true;
                Monitor.Pulse(gate);
                // Closing waits for the threads that are blocked in the socket, which the game must not.
                if (socket != null) ThreadPool.QueueUserWorkItem(open => Shut((Socket)open), socket);
            }
        }

        private static void Shut(Socket open)
        {
            try
            {
                open.Shutdown(SocketShutdown.Both);
            }
            catch (Exception e) when (e is SocketException or ObjectDisposedException)
            {
                // It was not connected.
            }
            open.Dispose();
        }

        private void ConnectAndWrite()
        {
            Stream stream;
            try
            {
                stream = Connect();
            }
            catch (Exception e)
            {
                if (certificateFault != null) events.OnDistrusted("the server's certificate " + certificateFault);
                else events.OnClosed(e.GetBaseException().Message);
                return;
            }
            events.OnOpened();
            new Thread(() => Read(stream)) { IsBackground = true, Name = "tickgate-reader" }.Start();
            try
            {
                Write(stream);
            }
            catch (Exception)
            {
                // The reading side reports the loss, after any ERROR that the server sent before it.
            }
        }

        // No step has a timeout of its own, as the core closes a connection that takes too long to open.
        private Stream Connect()
        {
            bool encrypted = uri.Scheme is "tls" or "wss";
            string host = uri.IdnHost.Trim('[', ']');
            Stream stream = new NetworkStream(ConnectSocket(host, uri.Port > 0 ? uri.Port : encrypted ? 443 : 80));
            if (encrypted) stream = Encrypt(stream, host);
            return uri.Scheme is "ws" or "wss" ? WebSocketHandshake.Upgrade(stream, uri) : stream;
        }

        private Socket ConnectSocket(string host, int port)
        {
            IPAddress[] addresses = IPAddress.TryParse(host, out IPAddress literal) ? new[] { literal } : Dns.GetHostAddresses(host);
            Exception failure = new IOException($"{host} has no address");
            for (int i = 0; i < addresses.Length; i++)
            {
                // Each connection begins with another address, so that one that never answers does not hide the rest.
                IPAddress address = addresses[(firstAddress % addresses.Length + i) % addresses.Length];
                Socket? next = null;
                try
                {
                    lock (gate)
                    {
                        if (closed) break;
                        socket = next = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                    }
                    next.Connect(address, port);
                    return next;
                }
                catch (SocketException e)
                {
                    next?.Dispose();
                    failure = e;
                }
            }
            throw failure;
        }

        private SslStream Encrypt(Stream plain, string host)
        {
            var secure = new SslStream(plain, false, (_, certificate, chain, errors) =>
            {
                certificateFault = authority != null ? authority.FaultOf(certificate, chain, host)
                    : errors == SslPolicyErrors.None ? null
                    : $"is not trusted ({errors}); for a private authority, use JoinOptions.Trust";
                return certificateFault == null;
            });
            try
            {
                secure.AuthenticateAsClient(host);
                return secure;
            }
            catch (Exception)
            {
                secure.Dispose();
                throw;
            }
        }

        private void Write(Stream stream)
        {
            var taken = new WireWriter(BufferBytes);
            while (true)
            {
                lock (gate)
                {
                    while (queued.Size == 0 && !closed) Monitor.Wait(gate);
                    if (closed) return;
                    (taken, queued) = (queued, taken.Clear());
                }
                for (var writes = new WireReader(taken.Written); writes.Remaining > 0;)
                {
                    ArraySegment<byte> messages = writes.Bytes("messages").AsSegment();
                    stream.Write(messages.Array, messages.Offset, messages.Count);
                }
            }
        }

        private void Read(Stream stream)
        {
            var buffer = new byte[BufferBytes];
            string cause = "the server closed the connection";
            try
            {
                using (stream)
                {
                    int count;
                    while ((count = stream.Read(buffer, 0, buffer.Length)) > 0) events.OnBytes(new ByteView(buffer, 0, count));
                }
            }
            catch (Exception e)
            {
                cause = e.GetBaseException().Message;
            }
            events.OnClosed(cause);
        }
    }
}
