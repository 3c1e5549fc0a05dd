#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Cardhall
{
    /// <summary>Changed copies, as a state that has been handed out never changes.</summary>
    internal static class Lists
    {
        public static IReadOnlyList<T> With<T>(this IReadOnlyList<T> items, int index, T item)
        {
            var copy = items.ToArray();
            copy[index] = item;
            return copy;
        }

        public static IReadOnlyList<T> Plus<T>(this IReadOnlyList<T> items, IEnumerable<T> more) =>
            items.Concat(more).ToArray();

        public static IReadOnlyList<T> Plus<T>(this IReadOnlyList<T> items, T item) => items.Append(item).ToArray();

        /// <summary>One at a time, as two decks have each card twice.</summary>
        public static IReadOnlyList<string> Without(this IReadOnlyList<string> hand, IEnumerable<string> cards)
        {
            var left = hand.ToList();
            foreach (var card in cards) left.Remove(card);
            return left;
        }
    }
}
