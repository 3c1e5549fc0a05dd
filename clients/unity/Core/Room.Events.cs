#nullable enable
using System;
using System.Linq;

namespace Cardhall
{
    public sealed partial class Room
    {
        /// <summary>The state has been replaced. A step's events follow.</summary>
        public event Action<RoomState>? Changed;

        /// <summary>No events lead to this state, so draw it whole. An open prompt follows.</summary>
        public event Action<RoomState>? Snapshot;

        /// <summary>Every event, the game's own and unknown ones included.</summary>
        public event Action<RoomEvent>? AnyEvent;

        public event Action<PlayerJoined>? PlayerJoined;

        public event Action<PlayerLeft>? PlayerLeft;

        public event Action<RoundStart>? RoundStart;

        public event Action<YourTurn>? YourTurn;

        public event Action<ObjectNow>? ObjectNow;

        public event Action<RoundOver>? RoundOver;

        public event Action<Chat>? Chat;

        /// <summary>Follows each <see cref="RoundOver"/>.</summary>
        public event Action<ShuffleCheck>? ShuffleChecked;

        /// <summary>The last event. It brings the <see cref="EndReason"/>.</summary>
        public event Action<string>? Ended;

        internal void Replace(RoomState snapshot)
        {
            Become(snapshot);
            mailbox.Post(() => mailbox.Tell(Snapshot, snapshot));
            if (snapshot.Prompt is Prompt open) mailbox.Post(() => Raise(open));
            if (snapshot.Closed) End("closed");
        }

        internal void Step(EventsMessage step)
        {
            var events = step.Events.Select(fields => Catalog.ReadEvent(fields, State.Game)).ToList();
            var state = State with { Seq = step.Seq, Epoch = step.Epoch };
            ShuffleCheck? check = null;
            foreach (var happened in events)
            {
                check = audit.Follow(state, happened) ?? check;
                state = Mirror.Fold(state, happened);
            }
            Become(state);
            foreach (var happened in events) mailbox.Post(() => Raise(happened));
            if (check is not null) mailbox.Post(() => mailbox.Tell(ShuffleChecked, check));
            if (state.Closed) End("closed");
        }

        internal void End(string reason)
        {
            if (EndReason is not null) return;
            EndReason = reason;
            if (State.Prompt is not null) Become(State with { Prompt = null });
            mailbox.Post(() => mailbox.Tell(Ended, reason));
        }

        private void Become(RoomState state)
        {
            State = state;
            mailbox.Post(() => mailbox.Tell(Changed, state));
        }

        private void Raise(RoomEvent happened)
        {
            mailbox.Tell(AnyEvent, happened);
            RaiseIfFits(PlayerJoined, happened);
            RaiseIfFits(PlayerLeft, happened);
            RaiseIfFits(RoundStart, happened);
            RaiseIfFits(YourTurn, happened);
            RaiseIfFits(ObjectNow, happened);
            RaiseIfFits(RoundOver, happened);
            RaiseIfFits(Chat, happened);
        }

        private void RaiseIfFits<T>(Action<T>? handlers, RoomEvent happened)
            where T : RoomEvent
        {
            if (happened is T fitting) mailbox.Tell(handlers, fitting);
        }
    }
}
