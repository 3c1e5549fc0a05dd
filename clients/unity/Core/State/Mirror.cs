#nullable enable
using System;
using System.Linq;

namespace Cardhall
{
    /// <summary>Keeps a snapshot current by folding into it the events that follow.</summary>
    internal static class Mirror
    {
        public static RoomState Fold(RoomState state, RoomEvent happened) => happened switch
        {
            Prompt prompt => state with { Prompt = prompt },
            WaitingFor waiting => state with
            {
                WaitingFor = waiting.Seats.Count > 0 ? waiting : null,
                Prompt = waiting.Seats.Contains(state.Seat ?? -1) ? state.Prompt : null,
            },
            RoundStart start => state with
            {
                Status = "playing",
                Round = start.Round,
                Started = start,
                View = Views.Begin(state, start),
            },
            RoundOver over => End(state, over),
            ViewChanged changed => state with { View = changed.View },
            ReadyClock clock => state with { ReadyDeadlineMs = clock.DeadlineMs },
            RoomClosed => state with { Closed = true, Prompt = null, WaitingFor = null },
            PlayerJoined joined => Sit(state, joined),
            PlayerLeft left => Leave(state, left),
            PlayerReady ready => Amend(state, ready.Seat, at => at with { Ready = ready.Ready }),
            Presence now =>
                Amend(state, now.Seat, at => at with { Connected = now.Connected, Autoplay = now.Autoplay }),
            _ => state with { View = Views.Fold(state, happened) },
        };

        private static RoomState End(RoomState state, RoundOver over) => state with
        {
            Status = "waiting",
            LastRound = over,
            Commitment = over.NextCommitment,
            View = state.View is null ? null : state.View with { Phase = "over", Turn = null },
            Seats = state.Seats
                .Select((at, seat) => over.Left.Contains(seat) ? null : at)
                .Select((at, seat) => at is null ? null : at with { Ready = at.Bot, Score = over.Totals[seat] })
                .ToArray(),
        };

        private static RoomState Sit(RoomState state, PlayerJoined joined)
        {
            var seated = new Seated
            {
                Player = joined.Player,
                Name = joined.Name,
                Bot = joined.Bot,
                Ready = joined.Bot,
                Connected = true,
            };
            var seats = state.Seats.With(joined.Seat, seated)
                .Select((at, seat) => at is null ? null : at with { Score = joined.Totals?[seat] ?? 0 });
            return state with { Seats = seats.ToArray() };
        }

        private static RoomState Leave(RoomState state, PlayerLeft left)
        {
            if (left.Seat == state.Seat) state = state with { Seat = null, Prompt = null };
            return Amend(state, left.Seat, at =>
                left.PlaysOn ? at with { Left = true, Connected = false, Autoplay = true } : null);
        }

        private static RoomState Amend(RoomState state, int seat, Func<Seated, Seated?> change) =>
            state.Seats[seat] is Seated seated ? state with { Seats = state.Seats.With(seat, change(seated)) } : state;
    }
}
