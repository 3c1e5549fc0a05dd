#nullable enable
using System;
using System.Collections.Generic;

namespace Cardhall
{
    /// <summary>Commands that are sent, on one link after another if need be, until their outcome is known.</summary>
    internal sealed class Errands
    {
        private readonly List<Errand> open = new List<Errand>();
        private readonly Clock clock;
        private readonly double patienceMs;

        public Errands(Clock clock, double patienceMs)
        {
            this.clock = clock;
            this.patienceMs = patienceMs;
        }

        public bool AreDone => open.Count == 0;

        public void Add(Command command, Action<Shape?> onReply, Action<CardhallException> onFailure) =>
            open.Add(new Errand(command.ToFields(), onReply, onFailure));

        public void Pursue(Link link)
        {
            foreach (var errand in open)
            {
                if (errand.SentOn != link && clock.AwakeMs >= errand.DueMs) Send(errand, link);
            }
        }

        public void Forget() => open.Clear();

        public void Fail(CardhallException error)
        {
            foreach (var errand in open) errand.OnFailure(error);
            Forget();
        }

        private void Send(Errand errand, Link link)
        {
            errand.SentOn = link;
            errand.GiveUpMs ??= clock.AwakeMs + patienceMs;
            link.Ask(errand.Command, reply => Hear(errand, reply));
        }

        private void Hear(Errand errand, Shape? reply)
        {
            if (reply is not ErrorMessage error)
            {
                errand.OnReply(reply);
            }
            else if (error.Code is ErrorCodes.Unavailable or ErrorCodes.RateLimited && clock.AwakeMs <= errand.GiveUpMs)
            {
                errand.SentOn = null;
                errand.DueMs = clock.AwakeMs + (error.RetryAfterMs ?? 0) + clock.BackoffMs(errand.Tries++, 1000);
                return;
            }
            else
            {
                errand.OnFailure(new CardhallException(error.Code, error.Message, error.Reason));
            }
            open.Remove(errand);
        }

        private sealed class Errand
        {
            public Errand(Fields command, Action<Shape?> onReply, Action<CardhallException> onFailure) =>
                (Command, OnReply, OnFailure) = (command, onReply, onFailure);

            public Fields Command { get; }

            public Action<Shape?> OnReply { get; }

            public Action<CardhallException> OnFailure { get; }

            public Link? SentOn { get; set; }

            public int Tries { get; set; }

            public double DueMs { get; set; }

            public double? GiveUpMs { get; set; }
        }
    }
}
