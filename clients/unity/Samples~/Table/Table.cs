#nullable enable
using System;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;

namespace Cardhall.Samples
{
    /// <summary>Draws a room from its state. Events are needed only for what the state doesn't keep.</summary>
    internal sealed class Table
    {
        private readonly Room room;
        private readonly Action<Func<Task>> run;
        private readonly Controls controls;
        private readonly ScriptControls scriptControls;
        private string news = "";

        public Table(Room room, Action<Func<Task>> run)
        {
            this.room = room;
            this.run = run;
            controls = new Controls(room, run);
            scriptControls = new ScriptControls(room, run);
            room.AnyEvent += happened => news = Narrate(happened) ?? news;
            room.ShuffleChecked += check => news += $" The shuffle: {check.Verdict}.";
        }

        public void Draw()
        {
            var state = room.State;
            Gui.Label($"Table {room.Code}, round {state.Round}");
            for (var seat = 0; seat < state.Seats.Count; seat++) Gui.Label(Describe(state, seat));
            Gui.Label(Describe(state.View));
            Gui.Label(news);
            Gui.Label(room.SecondsLeft is double left ? $"{Math.Ceiling(left)} s left" : "");
            if (state.View is ScriptView view) scriptControls.Draw(view);
            else controls.Draw();
            using (new GUILayout.HorizontalScope())
            {
                if (state.Status == "waiting" && state.Seat is int own)
                {
                    if (state.Seats.Contains(null) && Gui.Button("Fill with bots")) run(() => room.FillWithBotsAsync());
                    if (state.Seats[own]?.Ready == false && Gui.Button("Ready")) run(() => room.ReadyAsync());
                }
                if (Gui.Button("Leave")) run(room.LeaveAsync);
            }
        }

        private static string Describe(RoomState state, int seat)
        {
            if (state.Seats[seat] is not Seated seated) return "(free)";
            var mark = state.WaitingFor?.Seats.Contains(seat) == true ? "> " : "";
            var you = seat == state.Seat ? " (you)" : "";
            var role = state.View is DouDizhuView view && view.Landlord == seat ? ", landlord" : "";
            return $"{mark}{seated.Name}{you}{role}: {state.View?.Counts[seat] ?? 0} cards, {seated.Score} points";
        }

        private static string Describe(View? view) => view switch
        {
            BluffView { LastPlay: { } last } bluff => $"{last.Count} claimed as {bluff.Claim}. Pile: {bluff.Pile}.",
            DouDizhuView { Phase: "auction" } auction => $"The highest bid is {auction.Bid}.",
            ClimbingView { ToBeat: { } best } => $"To beat: {string.Join(" ", best.Cards)}",
            _ => "",
        };

        private string? Narrate(RoomEvent happened) => happened switch
        {
            RoundStart => "",
            BluffObjected objected => $"It was {string.Join(" ", objected.Cards)}. {Name(objected.Loser)} picks up.",
            BluffBroomed => "The pile is swept away.",
            DouDizhuLandlord landlord => $"{Name(landlord.Seat)} takes {string.Join(" ", landlord.Kitty)}.",
            Passed passed => $"{Name(passed.Seat)} passes.",
            ScriptSaid said => scriptControls.Sentence(said.Text, said.Values),
            ScriptTold told => scriptControls.Sentence(told.Text, told.Values),
            TimedOut late => $"{Name(late.Seat)} ran out of time.",
            Chat chat => $"{Name(chat.Seat)}: {chat.Text}",
            RoundOver { Winners: { Count: 0 } } => "Nobody won.",
            RoundOver over => $"{string.Join(" and ", over.Winners.Select(Name))} won.",
            _ => null,
        };

        private string Name(int seat) => room.State.Seats[seat]?.Name ?? "Someone";
    }
}
