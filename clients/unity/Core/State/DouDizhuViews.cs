#nullable enable
using System;

namespace Cardhall
{
    internal static class DouDizhuViews
    {
        public static ClimbingView Begin(int seats) =>
            ClimbingViews.Begin(new DouDizhuView { Calls = new int?[seats] }, seats) with { Phase = "auction" };

        public static DouDizhuView Fold(DouDizhuView view, RoomEvent happened) => happened switch
        {
            DouDizhuBidMade bid => Call(view, bid.Seat, bid.Points) with { Bid = bid.Points },
            Passed passed when view.Landlord is null => Call(view, passed.Seat, 0),
            DouDizhuLandlord landlord => view.PickUp(landlord.Seat, landlord.Kitty.Count, landlord.Kitty) with
            {
                Phase = "playing",
                Landlord = landlord.Seat,
                Turn = landlord.Seat,
                Kitty = landlord.Kitty,
            },
            ClimbingPlayed played => Climb(view, played) with
            {
                Turns = view.Turns.Plus(played.Cards),
                Bombs = view.Bombs + (played.Combo is "bomb" or "rocket" ? 1 : 0),
            },
            Passed => Climb(view, happened) with { Turns = view.Turns.Plus(Array.Empty<string>()) },
            _ => Climb(view, happened),
        };

        private static DouDizhuView Call(DouDizhuView view, int seat, int points) =>
            view with { Calls = view.Calls.With(seat, points), Turn = view.After(seat) };

        private static DouDizhuView Climb(DouDizhuView view, RoomEvent happened) =>
            (DouDizhuView)ClimbingViews.Fold(view, happened);
    }
}
