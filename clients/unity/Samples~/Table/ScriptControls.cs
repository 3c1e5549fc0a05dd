#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;

namespace Cardhall.Samples
{
    /// <summary>The piles, facts and legal moves of any game that is written as a script.</summary>
    internal sealed class ScriptControls
    {
        private const int ButtonsInARow = 6;

        private readonly Room room;
        private readonly Action<Func<Task>> run;
        private readonly Dictionary<ScriptBlank, BlankControl> blanks = new Dictionary<ScriptBlank, BlankControl>();
        private RoomEvent? answered;

        public ScriptControls(Room room, Action<Func<Task>> run)
        {
            this.room = room;
            this.run = run;
            room.RoundStart += _ => blanks.Clear();
        }

        public void Draw(ScriptView view)
        {
            foreach (var pile in view.Piles.Where(pile => pile.Cards.Count > 0)) Gui.Label(Describe(pile));
            DrawFacts("The table", view.Facts);
            for (var seat = 0; seat < view.SeatFacts.Count; seat++) DrawFacts(Name(seat), view.SeatFacts[seat]);
            DrawFacts("You", view.OwnFacts);
            if (room.State.Prompt is ScriptYourTurn turn)
            {
                DrawMoves(view, turn, turn.Choices, turn.Forms, move => room.MoveAsync(turn, move));
            }
            if (room.State.Prompt is ScriptObjectNow chance)
            {
                DrawMoves(view, chance, chance.Choices, chance.Forms, move => room.MoveAsync(chance, move));
            }
            if (room.State.Offer is ScriptOffer offer)
            {
                DrawMoves(view, offer, offer.Choices, offer.Forms, move => room.MoveAsync(offer, move));
            }
        }

        public string Sentence(string text, Fields values) => values.Aggregate(
            text, (filled, field) => filled.Replace($"{{{field.Key}}}", Shown(field.Key, field.Value)));

        /// <summary>A card that is named by its place has its number there, to tell it from its copies.</summary>
        private static string CardName(ScriptView view, string card) =>
            card.Split('#') is { Length: 2 } place && view.Piles.Any(pile => pile.Id == place[0])
                ? $"{view.Face(card) ?? "?"} ({place[0]}, {place[1]})"
                : card;

        private void DrawMoves(
            ScriptView view, RoomEvent asked, IReadOnlyList<Move> choices, IReadOnlyList<ScriptForm> forms,
            Func<Move, Task> send)
        {
            if (ReferenceEquals(asked, answered)) return;
            for (var first = 0; first < choices.Count; first += ButtonsInARow)
            {
                using var row = new GUILayout.HorizontalScope();
                foreach (var choice in choices.Skip(first).Take(ButtonsInARow))
                {
                    if (Gui.Button(Label(choice.ToFields()))) run(() => AnswerAsync(asked, send(choice)));
                }
            }
            foreach (var form in forms)
            {
                using var row = new GUILayout.HorizontalScope();
                var values = new Fields();
                foreach (var (name, blank) in form.Blanks)
                {
                    if (!blanks.ContainsKey(blank)) blanks[blank] = new BlankControl(blank);
                    values[name] = blanks[blank].Draw(card => CardName(view, card));
                }
                if (Gui.Button(Label(form.Move))) run(() => AnswerAsync(asked, send(form.Fill(values))));
            }
        }

        private async Task AnswerAsync(RoomEvent asked, Task sending)
        {
            answered = asked;
            try
            {
                await sending;
            }
            finally
            {
                // A move that is refused leaves its prompt open.
                if (ReferenceEquals(asked, answered)) answered = null;
            }
        }

        private void DrawFacts(string owner, Fields facts)
        {
            if (facts.Count > 0) Gui.Label($"{owner}: {Listed(facts)}");
        }

        private string Describe(ScriptPileView pile)
        {
            var cards = pile.Cards
                .Select((card, index) => $"{card ?? "?"} {pile.Notes.ElementAtOrDefault(index)}".Trim());
            var shown = pile.Spread
                ? string.Join(", ", cards)
                : $"{pile.Cards.Count} cards {pile.Cards.LastOrDefault(card => card is not null)}";
            return $"{(pile.Seat is int seat ? $"{Name(seat)}'s " : "")}{pile.Name}: {shown}";
        }

        private string Label(Fields move) => $"{move["t"].AsString().Replace('_', ' ')} {Listed(move)}".Trim();

        private string Listed(Fields fields) => string.Join(", ", fields
            .Where(field => field.Key != "t" && !field.Value.IsNull)
            .Select(field => $"{field.Key.Replace('_', ' ')} {Shown(field.Key, field.Value)}"));

        private string Shown(string name, Value value)
        {
            if (value.IsNull) return "";
            if (name == "seat" || name.EndsWith("_seat", StringComparison.Ordinal)) return Name(value.AsInt());
            var json = value.ToString();
            return json[0] == '"' ? CardName((ScriptView)room.State.View!, value.AsString()) : json;
        }

        private string Name(int seat) => room.State.Seats[seat]?.Name ?? "Someone";
    }
}
