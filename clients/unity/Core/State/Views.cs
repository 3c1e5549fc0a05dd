#nullable enable
using System.Collections.Generic;

namespace Cardhall
{
    /// <summary>How events change a view. Any game that is not here sends its view with each move.</summary>
    internal static class Views
    {
        public static View Begin(RoomState state, RoundStart start)
        {
            var seats = start.Counts.Count;
            var seat = start.Hand is null ? null : state.Seat;
            if (state.Script) return ScriptViews.Begin(seat, start);
            var view = Catalog.KeyOf(state) switch
            {
                "bluff" => BluffViews.Begin((BluffOptions)state.Options),
                "paodekuai" => ClimbingViews.Begin(new ClimbingView(), seats),
                "doudizhu" => DouDizhuViews.Begin(seats),
                _ => new View { Phase = "playing" },
            };
            return view with { Seat = seat, Hand = start.Hand, Counts = start.Counts, Turn = start.First };
        }

        public static View? Fold(RoomState state, RoomEvent happened) => (Catalog.KeyOf(state), state.View) switch
        {
            ("bluff", BluffView view) => BluffViews.Fold(view, happened),
            ("paodekuai", ClimbingView view) => ClimbingViews.Fold(view, happened),
            ("doudizhu", DouDizhuView view) => DouDizhuViews.Fold(view, happened),
            (_, ScriptView view) => ScriptViews.Fold(view, happened),
            _ => state.View,
        };

        public static int After(this View view, int seat) => (seat + 1) % view.Counts.Count;

        public static T PutDown<T>(this T view, int seat, int count, IReadOnlyList<string>? cards)
            where T : View =>
            (T)((View)view with
            {
                Counts = view.Counts.With(seat, view.Counts[seat] - count),
                Hand = seat == view.Seat && cards is not null ? view.Hand?.Without(cards) : view.Hand,
            });

        public static T PickUp<T>(this T view, int seat, int count, IReadOnlyList<string>? cards)
            where T : View =>
            (T)((View)view with
            {
                Counts = view.Counts.With(seat, view.Counts[seat] + count),
                Hand = seat == view.Seat && cards is not null ? view.Hand?.Plus(cards) : view.Hand,
            });
    }
}
