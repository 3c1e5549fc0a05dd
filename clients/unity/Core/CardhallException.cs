#nullable enable
using System;

namespace Cardhall
{
    /// <summary>A refusal by the server, or the end of the connection. The message is for people.</summary>
    public sealed class CardhallException : Exception
    {
        internal CardhallException(string code, string message, string? reason = null, Exception? cause = null)
            : base(message, cause)
        {
            Code = code;
            Reason = reason;
        }

        /// <summary>One of <see cref="ErrorCodes"/>, or the code of the server's <c>bye</c>.</summary>
        public string Code { get; }

        /// <summary>The finer cause that some codes have, such as <c>too_low</c>.</summary>
        public string? Reason { get; }
    }

    public static partial class ErrorCodes
    {
        /// <summary>The server can't be reached, or the client is closed.</summary>
        public const string Disconnected = "disconnected";

        /// <summary>The server sent something that breaks the protocol.</summary>
        public const string Unreadable = "unreadable";
    }
}
