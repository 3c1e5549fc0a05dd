#nullable enable
using System;

namespace Cardhall
{
    internal static class BluffViews
    {
        public static BluffView Begin(BluffOptions options) =>
            WithNoPile(new BluffView { Decks = options.Decks ?? 1, Claims = options.Claims ?? "same" });

        public static BluffView Fold(BluffView view, RoomEvent happened) => happened switch
        {
            BluffPlayed played => view.PutDown(played.Seat, played.Count, played.Cards) with
            {
                Phase = "objections",
                Turn = view.After(played.Seat),
                Claim = played.Claim,
                Pile = played.Pile,
                LastPlay = new LastPlay { Seat = played.Seat, Count = played.Count },
                Accepted = Array.Empty<int>(),
                Passed = Array.Empty<int>(),
                Plays = view.Plays + 1,
            },
            BluffAccepted accepted => view with
            {
                Accepted = view.Accepted.Plus(accepted.Seat),
                Phase = view.Accepted.Count + 1 == view.Counts.Count - 1 ? "following" : view.Phase,
            },
            Passed passed => view with { Passed = view.Passed.Plus(passed.Seat), Turn = view.After(passed.Seat) },
            BluffObjected objected => WithNoPile(view.PickUp(objected.Loser, objected.Count, objected.Taken)) with
            {
                Turn = Ascends(view) ? view.Turn : objected.Bluff ? objected.Seat : objected.Against,
            },
            BluffBroomed broomed => WithNoPile(view) with { Broomed = view.Broomed + broomed.Count },
            _ => view,
        };

        private static bool Ascends(BluffView view) => view.Claims == "ascending";

        private static BluffView WithNoPile(BluffView view) => view with
        {
            Phase = Ascends(view) ? "following" : "master",
            Claim = null,
            Pile = 0,
            LastPlay = null,
            Accepted = Array.Empty<int>(),
            Passed = Array.Empty<int>(),
        };
    }
}
