#nullable enable
using System;

namespace Cardhall
{
    /// <summary>One HTTP request, which the client polls. No member blocks or throws. Disposing drops it.</summary>
    internal interface IRequest : IDisposable
    {
        /// <summary>Null until the whole reply has come, and 0 if none will.</summary>
        int? Status { get; }

        /// <summary>The body, once there is a status. With 0, why there is no reply, if that is known.</summary>
        string Read();
    }
}
