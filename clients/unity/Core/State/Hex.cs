#nullable enable
using System;
using System.Linq;
using System.Security.Cryptography;

namespace Cardhall
{
    internal static class Hex
    {
        public static string Of(byte[] bytes) =>
            BitConverter.ToString(bytes).Replace("-", "").ToLowerInvariant();

        /// <summary>Null unless the text is so many bytes, in lower case.</summary>
        public static byte[]? Read(string text, int bytes) =>
            text.Length == 2 * bytes && text.All(digit => digit is (>= '0' and <= '9') or (>= 'a' and <= 'f'))
                ? Enumerable.Range(0, bytes).Select(i => Convert.ToByte(text.Substring(2 * i, 2), 16)).ToArray()
                : null;

        public static string Random(int bytes)
        {
            var drawn = new byte[bytes];
            // Create() may look the class up by name, and IL2CPP strips what nothing refers to.
            using var source = new RNGCryptoServiceProvider();
            source.GetBytes(drawn);
            return Of(drawn);
        }
    }
}
