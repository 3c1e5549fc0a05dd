#nullable enable
using System.Linq;

namespace Cardhall
{
    /// <summary>How events change the view of a script. All such games share these.</summary>
    internal static class ScriptViews
    {
        public static ScriptView Begin(int? seat, RoundStart start) => new ScriptView
        {
            Seat = seat,
            Hand = start.Hand,
            Counts = start.Counts,
            Phase = "playing",
            Piles = start.Counts.Select((count, owner) => new ScriptPileView
            {
                Id = $"hand {owner}",
                Name = "hand",
                Seat = owner,
                Spread = true,
                SeenBy = new[] { owner },
                Cards = owner == seat && start.Hand is { } hand ? hand.ToArray<string?>() : new string?[count],
            }).ToArray(),
            SeatFacts = start.Counts.Select(_ => new Fields()).ToArray(),
        };

        public static ScriptView Fold(ScriptView view, RoomEvent happened) => happened switch
        {
            ScriptMoved moved => Move(view, moved),
            ScriptPileChanged changed => Put(view, changed.Pile),
            ScriptSeen { Pile: { } pile } => Put(view, pile),
            ScriptFactsShown { Seat: int seat } shown => view with
            {
                SeatFacts = view.SeatFacts.With(seat, Updated(view.SeatFacts[seat], shown.Facts)),
                OwnFacts = Updated(view.OwnFacts, shown.Own ?? new Fields()),
            },
            ScriptFactsShown shown => view with { Facts = Updated(view.Facts, shown.Facts) },
            _ => view,
        };

        private static ScriptView Move(ScriptView view, ScriptMoved moved)
        {
            var unseen = new string?[moved.Count];
            var faces = moved.Cards.Count + moved.Hidden.Count > 0
                ? moved.Cards.Concat(moved.Hidden).ToArray<string?>()
                : unseen;
            var source = view.Pile(moved.Source);
            var left = source.Cards.ToList();
            for (var number = 0; number < faces.Length; number++)
            {
                var index = moved.At.Count > 0 ? moved.At[number] : left.LastIndexOf(faces[number]);
                left.RemoveAt(index < 0 ? left.Count - 1 : index);
            }
            view = Put(view, source with { Cards = left });
            var to = view.Pile(moved.To);
            var isSeen = to.FaceUp || to.SeenBy.Contains(view.Seat ?? -1);
            return Put(view, to with { Cards = to.Cards.Concat(isSeen ? faces : unseen).ToArray() });
        }

        private static ScriptView Put(ScriptView view, ScriptPileView pile)
        {
            var index = view.Piles.TakeWhile(each => each.Id != pile.Id).Count();
            var piles = index < view.Piles.Count ? view.Piles.With(index, pile) : view.Piles.Plus(pile);
            return view with
            {
                Piles = piles,
                Counts = piles.Take(view.Counts.Count).Select(hand => hand.Cards.Count).ToArray(),
                Hand = view.Seat is int seat ? piles[seat].Cards.OfType<string>().ToArray() : null,
            };
        }

        private static Fields Updated(Fields facts, Fields changes)
        {
            var updated = new Fields();
            foreach (var (name, value) in facts.Concat(changes))
            {
                if (value.IsNull) updated.Take(name);
                else updated[name] = value;
            }
            return updated;
        }
    }
}
