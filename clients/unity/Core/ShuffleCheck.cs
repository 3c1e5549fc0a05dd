#nullable enable
namespace Cardhall
{
    public enum Verdict
    {
        /// <summary>The deal was stacked, or its secret is not revealed, or not yet.</summary>
        Unchecked,
        Fair,
        Unfair,
    }

    /// <summary>Whether a round was dealt as the server had promised.</summary>
    public sealed class ShuffleCheck
    {
        internal ShuffleCheck(int round, Verdict verdict, string message)
        {
            Round = round;
            Verdict = verdict;
            Message = message;
        }

        public int Round { get; }

        public Verdict Verdict { get; }

        public string Message { get; }
    }
}
