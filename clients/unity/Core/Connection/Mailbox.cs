#nullable enable
using System;
using System.Collections.Generic;

namespace Cardhall
{
    /// <summary>Holds back the app's own code until the client is between two pieces of work.</summary>
    internal sealed class Mailbox
    {
        private readonly Queue<Action?> deliveries = new Queue<Action?>();
        private readonly Action<Exception> report;
        private bool closed;

        public Mailbox(Action<Exception> report) => this.report = report;

        public void Post(Action delivery)
        {
            if (closed) delivery();
            else deliveries.Enqueue(delivery);
        }

        /// <summary>What is posted after this waits for the next tick.</summary>
        public void PostPause() => deliveries.Enqueue(null);

        /// <summary>False if it stopped at a pause.</summary>
        public bool Deliver()
        {
            while (deliveries.Count > 0)
            {
                var delivery = deliveries.Dequeue();
                if (delivery is null) return false;
                delivery();
            }
            return true;
        }

        /// <summary>No more ticks may come, so from now on nothing waits for one.</summary>
        public void Close()
        {
            while (deliveries.Count > 0) Deliver();
            closed = true;
        }

        public void Tell<T>(Action<T>? handlers, T news)
        {
            if (handlers is null) return;
            foreach (var handler in handlers.GetInvocationList())
            {
                try
                {
                    ((Action<T>)handler)(news);
                }
                catch (Exception error)
                {
                    report(error);
                }
            }
        }
    }
}
