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

        public static IReadOnlyList<string> DeckOf(int size)
        {
            var deck = size % Deck.Length == 0 ? Deck : DeckWithJokers;
            return Enumerable.Range(0, size).Select(number => deck[number % deck.Length]).ToArray();
        }

        public static IReadOnlyList<string> Shuffled(
            IReadOnlyList<string> deck, string pool, byte[] secret, IEnumerable<string> entropy)
        {
            var prefix = $"cards-v1|deck|{pool}|{deck.Count}|{string.Join(",", entropy)}|";
            using var hmac = new HMACSHA256(secret);
            string Place(int number) => Hex.Of(hmac.ComputeHash(Encoding.UTF8.GetBytes(prefix + number)));
            var order = Enumerable.Range(0, deck.Count).OrderBy(Place, StringComparer.Ordinal);
            return order.Select(number => deck[number]).ToArray();
        }

        /// <summary>By code point, as the server sorts. The order of C#'s strings differs for emoji.</summary>
        public static IReadOnlyList<string> Sorted(IEnumerable<string> cards) =>
            cards.OrderBy(card => Hex.Of(Encoding.UTF8.GetBytes(card)), StringComparer.Ordinal).ToArray();

        /// <summary>Cards go out one at a time from seat 0, passing over each hand that has its count.</summary>
        public static IEnumerable<string> Hand(IReadOnlyList<string> cards, IReadOnlyList<int> counts, int seat) =>
            Enumerable.Range(0, cards.Count)
                .SelectMany(lap => Enumerable.Range(0, counts.Count).Where(at => lap < counts[at]))
                .Zip(cards, (at, card) => (Seat: at, Card: card))
                .Where(dealt => dealt.Seat == seat)
                .Select(dealt => dealt.Card);
    }
}
