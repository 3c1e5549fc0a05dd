#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Cardhall
{
    /// <summary>Checks each deal against what the server had promised before it.</summary>
    internal sealed class Audit
    {
        private const int MostSecrets = 1000;
        private readonly List<SeenDeal> unrevealed = new List<SeenDeal>();
        private readonly List<long?> counts = new List<long?>();
        private bool missedSome;
        private (int Round, string Commitment, string Entropy) pledge = (0, "", "");
        private int? unpromisedRound;

        /// <summary>Fresh for each deal, and drawn only after its commitment has been seen.</summary>
        public string EntropyFor(RoomState state)
        {
            if (pledge.Round != state.Round + 1) pledge = (state.Round + 1, state.Commitment, Hex.Random(bytes: 32));
            return pledge.Entropy;
        }

        /// <summary>Takes each event with the state just before it, and gives the verdicts that it leads to.</summary>
        public ShuffleCheck[] Follow(RoomState state, RoomEvent happened) => happened switch
        {
            RoundStart start => Begin(state, start),
            RoundOver over => new[] { End(state, over) },
            MatchOver over => Settle(over),
            RoomClosed { Reason: "finished" } => Settle(null),
            { Type: "shuffled" } => Count(happened),
            _ => Array.Empty<ShuffleCheck>(),
        };

        /// <summary>After missed steps, only the last match's secrets can still be had.</summary>
        public ShuffleCheck[] CatchUp(RoomState snapshot)
        {
            counts.Clear();
            missedSome = snapshot.MayShuffle;
            if (snapshot.LastMatch is not MatchOver last || unrevealed.All(deal => deal.Round > last.LastRound))
            {
                return Array.Empty<ShuffleCheck>();
            }
            unrevealed.RemoveAll(deal => deal.Round < last.FirstRound);
            return Settle(last);
        }

        private ShuffleCheck[] Count(RoomEvent shuffled)
        {
            counts.Add(shuffled.ToFields()["count"].Content as long?);
            return Array.Empty<ShuffleCheck>();
        }

        private ShuffleCheck[] Begin(RoomState state, RoundStart start)
        {
            counts.Clear();
            missedSome = false;
            // Only a room that says so is stacked, and only until its first shuffle.
            var mayStack = state.Stacked && state.Started?.Stacked != false;
            if (start.Round != state.Round + 1 || (start.Stacked && !mayStack)) unpromisedRound = start.Round;
            return start.MatchRound == 1 ? Settle(null) : Array.Empty<ShuffleCheck>();
        }

        private ShuffleCheck End(RoomState state, RoundOver over)
        {
            ShuffleCheck Unchecked(string why) => new ShuffleCheck(over.Round, Verdict.Unchecked, why);

            if (unpromisedRound == state.Round)
            {
                return new ShuffleCheck(over.Round, Verdict.Unfair, $"{over.Pool} is not the promised deal.");
            }
            if (state.Started?.Stacked == true) return Unchecked("The deal was stacked.");
            if (state.Options.Reveal == false || state.Started is not RoundStart start)
            {
                return Unchecked("This table keeps its shuffles secret.");
            }
            var (_, commitment, entropy) = pledge.Round == state.Round ? pledge : (0, state.Commitment, "");
            var wasReady = state.Seat is int seat && state.Seats[seat]?.Ready == true;
            var clockDealtFirst = state.Options.NextRoundSeconds > 0 && !wasReady;
            var deal = new SeenDeal(state, start, over.Shuffles, commitment, clockDealtFirst ? "" : entropy);
            if (state.RevealAfter != "match")
            {
                var fault = $"The shuffles of {over.Pool} are not those we saw.";
                var missed = missedSome ? Math.Max(over.Shuffles.Count - counts.Count, 0) : 0;
                return over.Shuffles.Skip(missed).Select(cards => (long?)cards.Count).SequenceEqual(counts)
                    ? deal.Check(over.Secret)
                    : new ShuffleCheck(over.Round, Verdict.Unfair, fault);
            }
            deal.LacksOutcomes = counts.Count > 0 || missedSome;
            if (unrevealed.Count == MostSecrets) unrevealed.RemoveAt(0);
            unrevealed.Add(deal);
            return Unchecked("Its secret comes when the match is over.");
        }

        /// <summary>Checks each deal that waits for its secret. With no <c>match_over</c>, none has come.</summary>
        private ShuffleCheck[] Settle(MatchOver? over)
        {
            var checks = unrevealed
                .Select(deal => (Deal: deal, Age: over is null ? 0 : over.LastRound - deal.Round))
                .Where(due => due.Age < MostSecrets)
                .Select(due => due.Deal.Check(over?.Secrets.ElementAtOrDefault(over.Secrets.Count - 1 - due.Age)))
                // An app that shows only the latest verdict must not miss an unfair one.
                .OrderBy(check => check.Verdict == Verdict.Unfair)
                .ToArray();
            unrevealed.Clear();
            return checks;
        }
    }
}
