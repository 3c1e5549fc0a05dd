#nullable enable
using System;

namespace Cardhall
{
    public enum TransportState
    {
        Opening,
        Open,
        Closed,
    }

    /// <summary>
    /// One WebSocket, which the client polls. No member blocks or throws: a failure closes it.
    /// Disposing drops it at once, as a dead link would never finish a closing handshake.
    /// </summary>
    public interface ITransport : IDisposable
    {
        TransportState State { get; }

        /// <summary>Why it has closed, for people, if that is known.</summary>
        string? Fault { get; }

        /// <summary>Sends a binary message, after all earlier ones.</summary>
        void Send(byte[] frame);

        /// <summary>The next whole message, text as UTF-8, or null. A close discards none.</summary>
        byte[]? Receive();
    }
}
