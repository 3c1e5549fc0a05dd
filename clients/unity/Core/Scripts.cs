#nullable enable
using System.Globalization;
using System.Linq;

namespace Cardhall
{
    /// <summary>For the piles and forms of a game that is written as a script.</summary>
    public static class Scripts
    {
        /// <summary>The pile with this id, such as <c>stock</c> or <c>hand 2</c>.</summary>
        public static ScriptPileView Pile(this ScriptView view, string id) => view.Piles.First(pile => pile.Id == id);

        /// <summary>The face of a card that a choice names by its face or its place. Null if it is unseen.</summary>
        public static string? Face(this ScriptView view, string card) =>
            card.Split('#') is { Length: 2 } place
                ? view.Pile(place[0]).Cards[int.Parse(place[1], CultureInfo.InvariantCulture)]
                : card;

        /// <summary>The move of a form, with a value for each of its blanks.</summary>
        public static Move Fill(this ScriptForm form, Fields values)
        {
            var move = new Move(form.Move["t"].AsString());
            foreach (var (name, value) in form.Move.Concat(values).Where(field => field.Key != "t"))
            {
                move.Extra[name] = value;
            }
            return move;
        }
    }
}
