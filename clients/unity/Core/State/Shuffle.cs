#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

namespace Cardhall
{
    /// <summary>The server's shuffle, to be run again once its secret is known.</summary>
    internal static class Shuffle
    {
        private static readonly string[] Deck =
            "HDCS".SelectMany(suit => "A23456789TJQK".Select(rank => $"{rank}{suit}")).ToArray();

        private static readonly string[] DeckWithJokers = Deck.Append("BJ").Append("RJ").ToArray();

        public static string Commitment(string pool, string secret)
        {
            // Create() may look the class up by name, and IL2CPP strips what nothing refers to.
            using var sha = new SHA256Managed();
            return Hex.Of(sha.ComputeHash(Encoding.UTF8.GetBytes($"cards-v1|commit|{pool}|{secret}")));
        }

        public static IEnumerable<string> Hand(string pool, byte[] secret, RoundStart start, int seat)
        {
            var deck = start.DeckSize % Deck.Length == 0 ? Deck : DeckWithJokers;
            var prefix = $"cards-v1|deck|{pool}|{start.DeckSize}|{string.Join(",", start.Entropy)}|";
            using var hmac = new HMACSHA256(secret);
            string Place(int number) => Hex.Of(hmac.ComputeHash(Encoding.UTF8.GetBytes(prefix + number)));
            return Enumerable.Range(0, start.DeckSize)
                .OrderBy(Place, StringComparer.Ordinal)
                .Take(start.Counts.Sum())
                .Where((_, place) => place % start.Counts.Count == seat)
                .Select(number => deck[number % deck.Length])
                .ToArray();
        }
    }
}
