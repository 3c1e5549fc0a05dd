#nullable enable
using System;

namespace Cardhall
{
    internal static class Address
    {
        /// <summary><c>host:8000</c> and <c>http://host:8000</c> both mean <c>ws://host:8000/ws</c>.</summary>
        public static Uri ToUrl(string address)
        {
            address = address.Trim();
            var url = new Uri(address.Contains("://") ? address : $"ws://{address}");
            var scheme = url.Scheme switch
            {
                "ws" or "http" => "ws",
                "wss" or "https" => "wss",
                _ => throw new UriFormatException("A server's address starts with ws:// or wss://."),
            };
            var path = url.AbsolutePath.TrimEnd('/');
            return new Uri($"{scheme}://{url.Authority}{(path.Length > 0 ? path : "/ws")}{url.Query}");
        }
    }
}
