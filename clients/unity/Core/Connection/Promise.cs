#nullable enable
using System.Threading;
using System.Threading.Tasks;

namespace Cardhall
{
    /// <summary>A task that completes when the mailbox is delivered.</summary>
    internal sealed class Promise<T>
    {
        // RunContinuationsAsynchronously would need the thread pool, which never runs in WebGL.
        private readonly TaskCompletionSource<T> source = new TaskCompletionSource<T>();
        private readonly Mailbox mailbox;

        public Promise(Mailbox mailbox) => this.mailbox = mailbox;

        public Task<T> Task => source.Task;

        public void Keep(T result) => mailbox.Post(() => source.TrySetResult(result));

        public void Break(CardhallException error) => mailbox.Post(() => source.TrySetException(error));

        public void Cancel(CancellationToken token) => mailbox.Post(() => source.TrySetCanceled(token));
    }
}
