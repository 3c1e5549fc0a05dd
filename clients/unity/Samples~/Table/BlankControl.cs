#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Cardhall.Samples
{
    /// <summary>Fills in one blank of a script's form: a number, some cards, or groups of cards.</summary>
    internal sealed class BlankControl
    {
        private readonly ScriptBlank blank;
        // By place in Among, which may have a face twice.
        private readonly SortedSet<int> chosen = new SortedSet<int>();
        private readonly List<int[]> groups = new List<int[]>();
        private int number;

        public BlankControl(ScriptBlank blank)
        {
            this.blank = blank;
            number = blank.Min;
        }

        /// <summary>Gives the value that has been filled in so far.</summary>
        public Value Draw(Func<string, string> nameOf)
        {
            if (blank.Among is not { } among) return DrawNumber();
            foreach (var place in Enumerable.Range(0, among.Count).Except(groups.SelectMany(group => group)))
            {
                if (Gui.Toggle(chosen.Contains(place), nameOf(among[place]))) chosen.Add(place);
                else chosen.Remove(place);
            }
            Value Cards(IEnumerable<int> places) => Value.List(places, place => among[place]);
            if (blank.Type == "cards") return Cards(chosen);
            if (Gui.Button("Group these") && chosen.Count > 0)
            {
                groups.Add(chosen.ToArray());
                chosen.Clear();
            }
            if (Gui.Button($"Undo {groups.Count} groups")) groups.Clear();
            return Value.List(groups, Cards);
        }

        private Value DrawNumber()
        {
            var step = blank.Step ?? 1;
            if (Gui.Button("-")) number = Math.Max(number - step, blank.Min);
            Gui.Label($"{number}");
            if (Gui.Button("+")) number = Math.Min(number + step, blank.Max);
            return (long)number;
        }
    }
}
