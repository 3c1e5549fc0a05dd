#nullable enable
namespace Cardhall
{
    public enum ClientStatus
    {
        /// <summary>It has not been told to connect.</summary>
        Idle,
        Connecting,
        Connected,

        /// <summary>Commands wait, and are sent once every room has caught up.</summary>
        Reconnecting,

        /// <summary>For good. A new client with the same token is the same player.</summary>
        Closed,
    }
}
