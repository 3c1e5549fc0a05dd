#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Cardhall
{
    /// <summary>What a member saw of a deal, which is checked once its secret is known.</summary>
    internal sealed class SeenDeal
    {
        private readonly string pool;
        private readonly int? seat;
        private readonly IReadOnlyList<string> deck;
        private readonly RoundStart start;
        private readonly IReadOnlyList<IReadOnlyList<string>> shuffles;
        private readonly string commitment;
        private readonly string ownEntropy;

        public SeenDeal(
            RoomState state,
            RoundStart start,
            IReadOnlyList<IReadOnlyList<string>> shuffles,
            string commitment,
            string ownEntropy)
        {
            (Round, pool, seat) = (state.Round, $"{state.Room}-{state.Round}", state.Seat);
            // A game's own deck is the snapshot's, which the server named before it had our entropy.
            deck = state.Deck ?? Shuffle.DeckOf(start.DeckSize);
            this.start = start;
            this.shuffles = shuffles;
            this.commitment = commitment;
            this.ownEntropy = ownEntropy;
        }

        public int Round { get; }

        /// <summary>The round may have had later shuffles, which only the history reveals.</summary>
        public bool LacksOutcomes { get; set; }

        public ShuffleCheck Check(string? secret)
        {
            if (FaultWith(secret) is string fault) return new ShuffleCheck(Round, Verdict.Unfair, fault);
            return LacksOutcomes
                ? new ShuffleCheck(Round, Verdict.Unchecked, $"Only the history has the later shuffles of {pool}.")
                : new ShuffleCheck(Round, Verdict.Fair, $"{pool} was dealt as the server had promised.");
        }

        private string? FaultWith(string? secret)
        {
            if (secret is null) return $"The secret of {pool} was not revealed.";
            if (Shuffle.Commitment(pool, secret) != commitment || Hex.Read(secret, bytes: 32) is not byte[] key)
            {
                return $"The secret of {pool} is not the one that was committed to.";
            }
            for (var number = 1; number <= shuffles.Count; number++)
            {
                var cards = shuffles[number - 1];
                var due = Shuffle.Shuffled(Shuffle.Sorted(cards), $"{pool}/{number}", key, start.Entropy);
                if (!due.SequenceEqual(cards)) return $"Shuffle {number} after the deal of {pool} is not its secret's.";
            }
            if (start.Hand is null || seat is not int own) return null;
            if (ownEntropy.Length > 0 && start.Hand.Count > 0 && start.Entropy.ElementAtOrDefault(own) != ownEntropy)
            {
                return $"Our entropy was left out of {pool}.";
            }
            var hand = Shuffle.Hand(Shuffle.Shuffled(deck, pool, key, start.Entropy), start.Counts, own);
            return Shuffle.Sorted(hand).SequenceEqual(Shuffle.Sorted(start.Hand))
                ? null
                : $"Our hand in {pool} is not the one that its shuffle gives.";
        }
    }
}
