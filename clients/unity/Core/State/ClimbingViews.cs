#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Cardhall
{
    internal static class ClimbingViews
    {
        public static ClimbingView Begin(ClimbingView blank, int seats) => blank with
        {
            Phase = "playing",
            Trick = new IReadOnlyList<string>?[seats],
            Played = Enumerable.Repeat(Array.Empty<string>(), seats).ToArray(),
        };

        public static ClimbingView Fold(ClimbingView view, RoomEvent happened) => happened switch
        {
            ClimbingPlayed played => view.PutDown(played.Seat, played.Cards.Count, played.Cards) with
            {
                ToBeat = new ToBeat { Seat = played.Seat, Cards = played.Cards, Combo = played.Combo },
                Trick = view.Trick.With(played.Seat, played.Cards),
                Played = view.Played.With(played.Seat, view.Played[played.Seat].Plus(played.Cards)),
                Turn = view.After(played.Seat),
            },
            Passed passed => view with
            {
                Trick = view.Trick.With(passed.Seat, Array.Empty<string>()),
                Turn = view.After(passed.Seat),
            },
            ClimbingTrickWon won => view with
            {
                ToBeat = null,
                Trick = new IReadOnlyList<string>?[view.Counts.Count],
                Turn = won.Seat,
            },
            _ => view,
        };
    }
}
