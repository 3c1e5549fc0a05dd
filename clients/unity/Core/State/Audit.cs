#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Cardhall
{
    /// <summary>Checks each deal against what the server had promised before it.</summary>
    internal sealed class Audit
    {
        private (int Round, string Commitment, string Entropy) pledge = (0, "", "");
        private int? unpromisedRound;

        /// <summary>Fresh for each deal, and drawn only after its commitment has been seen.</summary>
        public string EntropyFor(RoomState state)
        {
            if (pledge.Round != state.Round + 1) pledge = (state.Round + 1, state.Commitment, Hex.Random(bytes: 32));
            return pledge.Entropy;
        }

        /// <summary>Takes each event with the state just before it, and judges at a round's end.</summary>
        public ShuffleCheck? Follow(RoomState state, RoomEvent happened)
        {
            if (happened is RoundStart start && (start.Round != state.Round + 1 || start.Stacked != state.Stacked))
            {
                unpromisedRound = start.Round;
            }
            if (happened is not RoundOver over) return null;
            var (verdict, message) = Judge(state, $"{state.Room}-{state.Round}", over.Secret ?? "");
            return new ShuffleCheck(over.Round, verdict, message);
        }

        private (Verdict, string) Judge(RoomState state, string pool, string secret)
        {
            if (unpromisedRound == state.Round) return (Verdict.Unfair, $"{pool} is not the promised deal.");
            if (state.Stacked) return (Verdict.Unchecked, "The deal was stacked.");
            if (state.Options.Reveal == false || state.Started is not RoundStart start)
            {
                return (Verdict.Unchecked, "This table keeps its shuffles secret.");
            }
            var (_, commitment, entropy) = pledge.Round == state.Round ? pledge : (0, state.Commitment, "");
            if (Shuffle.Commitment(pool, secret) != commitment || Hex.Read(secret, bytes: 32) is not byte[] key)
            {
                return (Verdict.Unfair, $"The secret of {pool} is not the one that was committed to.");
            }
            if (start.Hand is not null && state.Seat is int seat)
            {
                if (entropy.Length > 0 && start.Entropy.ElementAtOrDefault(seat) != entropy)
                {
                    return (Verdict.Unfair, $"Our entropy was left out of {pool}.");
                }
                if (!Sorted(Shuffle.Hand(pool, key, start, seat)).SequenceEqual(Sorted(start.Hand)))
                {
                    return (Verdict.Unfair, $"Our hand in {pool} is not the one that its shuffle gives.");
                }
            }
            return (Verdict.Fair, $"{pool} was dealt as the server had promised.");
        }

        private static IEnumerable<string> Sorted(IEnumerable<string> cards) =>
            cards.OrderBy(card => card, StringComparer.Ordinal);
    }
}
