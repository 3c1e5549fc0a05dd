#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;

namespace Cardhall.Samples
{
    /// <summary>The hand, and a button for each move that the open prompt allows.</summary>
    internal sealed class Controls
    {
        private const string Ranks = "3456789TJQKA2BR";
        private const int CardsInARow = 18;

        private readonly Room room;
        private readonly Action<Func<Task>> run;
        // By place in the hand, as two decks have each card twice.
        private readonly HashSet<int> chosen = new HashSet<int>();
        private string[] hand = Array.Empty<string>();
        private long? answered;

        public Controls(Room room, Action<Func<Task>> run)
        {
            this.room = room;
            this.run = run;
            room.Changed += TakeHand;
            TakeHand(room.State);
        }

        private string[] Chosen => hand.Where((_, place) => chosen.Contains(place)).ToArray();

        public void Draw()
        {
            for (var first = 0; first < hand.Length; first += CardsInARow) DrawCards(first);
            if (room.State.Prompt is not Prompt prompt || prompt.Number == answered) return;
            using (new GUILayout.HorizontalScope())
            {
                if (Hint(prompt) is { } hint && Gui.Button("Hint")) Choose(hint);
                foreach (var (label, move) in prompt.Moves.SelectMany(kind => Moves(prompt, kind)))
                {
                    if (Gui.Button(label)) run(() => AnswerAsync(prompt, move));
                }
            }
        }

        private static IReadOnlyList<string>? Hint(Prompt prompt) => prompt switch
        {
            ClimbingYourTurn { Hints: { Count: > 0 } hints } => hints[0],
            { Default: BluffPlay play } => play.Cards,
            _ => null,
        };

        private IEnumerable<(string, Move)> Moves(Prompt prompt, string kind) => (kind, prompt) switch
        {
            ("play", BluffYourTurn turn) => (turn.Claim ?? "A23456789TJQK").Select(rank =>
                ($"Claim {rank}", (Move)new BluffPlay { Cards = Chosen, Claim = rank.ToString() })),
            ("play", _) => One("Play", new ClimbingPlay { Cards = Chosen }),
            ("bid", _) when room.State.View is DouDizhuView view => Enumerable.Range(view.Bid + 1, 3 - view.Bid)
                .Select(points => ($"Bid {points}", (Move)new DouDizhuBid { Points = points })),
            ("pass", _) => One("Pass", new Pass()),
            ("object", _) => One("Object", new BluffObject()),
            ("accept", _) => One("Accept", new BluffAccept()),
            _ => Enumerable.Empty<(string, Move)>(),
        };

        private static (string, Move)[] One(string label, Move move) => new[] { (label, move) };

        private async Task AnswerAsync(Prompt prompt, Move move)
        {
            answered = prompt.Number;
            try
            {
                await room.MoveAsync(prompt, move);
            }
            finally
            {
                // A move that is refused leaves its prompt open.
                if (answered == prompt.Number) answered = null;
            }
        }

        private void DrawCards(int first)
        {
            using var row = new GUILayout.HorizontalScope();
            for (var place = first; place < Math.Min(first + CardsInARow, hand.Length); place++)
            {
                if (Gui.Toggle(chosen.Contains(place), hand[place])) chosen.Add(place);
                else chosen.Remove(place);
            }
        }

        private void Choose(IEnumerable<string> cards)
        {
            var wanted = cards.ToList();
            chosen.Clear();
            for (var place = 0; place < hand.Length; place++)
            {
                if (wanted.Remove(hand[place])) chosen.Add(place);
            }
        }

        private void TakeHand(RoomState state)
        {
            var held = (state.View?.Hand ?? Array.Empty<string>()).OrderBy(card => Ranks.IndexOf(card[0])).ToArray();
            if (!held.SequenceEqual(hand)) chosen.Clear();
            hand = held;
        }
    }
}
