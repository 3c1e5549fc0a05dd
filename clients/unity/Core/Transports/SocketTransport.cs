#if !UNITY_WEBGL || UNITY_EDITOR
#nullable enable
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Cardhall
{
    /// <summary>The runtime's own I/O fills a queue, and runs none of the client's code or the app's.</summary>
    internal sealed class SocketTransport : ITransport
    {
        // An app that has stopped ticking is better served by a resume than by an endless backlog.
        private const int MostUnread = 4096;

        private readonly ClientWebSocket socket = new ClientWebSocket();
        private readonly CancellationTokenSource stop = new CancellationTokenSource();
        private readonly ConcurrentQueue<byte[]> unread = new ConcurrentQueue<byte[]>();
        private Task sending = Task.CompletedTask;
        private volatile TransportState state;
        private volatile string? fault;

        public SocketTransport(Uri url)
        {
            socket.Options.KeepAliveInterval = TimeSpan.Zero;
            // Looking up the proxy or the host may block, and would hold up a frame.
            _ = Task.Run(() => RunAsync(url));
        }

        public TransportState State => state;

        public string? Fault => fault;

        public void Send(byte[] frame) => sending = SendAsync(sending, frame);

        public byte[]? Receive() => unread.TryDequeue(out var frame) ? frame : null;

        public void Dispose()
        {
            stop.Cancel();
            socket.Dispose();
        }

        private async Task RunAsync(Uri url)
        {
            try
            {
                await socket.ConnectAsync(url, stop.Token).ConfigureAwait(false);
                state = TransportState.Open;
                await ReadAsync().ConfigureAwait(false);
            }
            catch (Exception error)
            {
                fault = error.GetBaseException().Message;
            }
            state = TransportState.Closed;
            socket.Dispose();
        }

        private async Task ReadAsync()
        {
            var buffer = new ArraySegment<byte>(new byte[8192]);
            using var message = new MemoryStream();
            while (unread.Count < MostUnread)
            {
                var part = await socket.ReceiveAsync(buffer, stop.Token).ConfigureAwait(false);
                if (part.MessageType == WebSocketMessageType.Close) return;
                message.Write(buffer.AsSpan(0, part.Count));
                if (!part.EndOfMessage) continue;
                unread.Enqueue(message.ToArray());
                message.SetLength(0);
            }
        }

        private async Task SendAsync(Task earlier, byte[] frame)
        {
            // A ClientWebSocket takes one send at a time.
            await earlier.ConfigureAwait(false);
            try
            {
                var bytes = new ArraySegment<byte>(frame);
                await socket.SendAsync(bytes, WebSocketMessageType.Binary, true, stop.Token).ConfigureAwait(false);
            }
            catch (Exception error)
            {
                // Closing is left to the reader, which may still have a `bye` to bring.
                fault = error.GetBaseException().Message;
            }
        }
    }
}
#endif
