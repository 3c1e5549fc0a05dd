#if UNITY_WEBGL && !UNITY_EDITOR
#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Cardhall
{
    /// <summary>The browser's WebSocket, through Cardhall.jslib.</summary>
    internal sealed class BrowserTransport : ITransport
    {
        private readonly int handle;

        public BrowserTransport(Uri url) => handle = CardhallOpen(Encoding.UTF8.GetBytes(url.AbsoluteUri + "\0"));

        public BrowserTransport(int handle) => this.handle = handle;

        public TransportState State => (TransportState)CardhallState(handle);

        // A browser tells only its console why a socket failed.
        public string? Fault => null;

        public void Send(byte[] frame) => CardhallSend(handle, frame, frame.Length);

        public byte[]? Receive()
        {
            var length = CardhallNextLength(handle);
            if (length < 0) return null;
            var frame = new byte[length];
            CardhallTake(handle, frame);
            return frame;
        }

        public void Dispose() => CardhallClose(handle);

        [DllImport("__Internal")]
        private static extern int CardhallOpen(byte[] url);

        [DllImport("__Internal")]
        private static extern int CardhallState(int handle);

        [DllImport("__Internal")]
        private static extern void CardhallSend(int handle, byte[] frame, int length);

        [DllImport("__Internal")]
        private static extern int CardhallNextLength(int handle);

        [DllImport("__Internal")]
        private static extern void CardhallTake(int handle, [Out] byte[] frame);

        [DllImport("__Internal")]
        private static extern void CardhallClose(int handle);
    }
}
#endif
