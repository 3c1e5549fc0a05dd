using System.Collections.Concurrent;

namespace Cardhall.Driver;

/// <summary>A game loop that takes calls and reports, as tests/vectors/drivers.py describes.</summary>
internal static class Program
{
    private static readonly int MainThread = Environment.CurrentManagedThreadId;

    public static void Report(Fields news)
    {
        if (Environment.CurrentManagedThreadId != MainThread) Environment.FailFast("This is not the main thread.");
        Console.WriteLine(news);
    }

    private static void Main(string[] args)
    {
        _ = MainThread;
        if (args is ["check", var name])
        {
            typeof(Checks).GetMethod(name)!.Invoke(null, null);
            return;
        }
        // Godot and Unity have such a context. A console program has none.
        var context = new FrameContext();
        if (args is ["sample"]) SynchronizationContext.SetSynchronizationContext(context);
        using IApp app = args is ["sample"] ? new SampleApp() : new ConsoleApp();
        using var calls = new BlockingCollection<string>();
        new Thread(() => ReadLines(calls)).Start();
        while (!calls.IsCompleted)
        {
            if (calls.TryTake(out var line, millisecondsTimeout: 1)) Answer(app, JsonReader.Read(line).AsFields());
            app.Update();
            context.RunPosted();
        }
    }

    private static void ReadLines(BlockingCollection<string> lines)
    {
        while (Console.ReadLine() is string line) lines.Add(line);
        lines.CompleteAdding();
    }

    private static async void Answer(IApp app, Fields call)
    {
        try
        {
            Report(new Fields { ["n"] = call["n"], ["returns"] = await app.Call(call["call"].AsString(), call) });
        }
        catch (CardhallException error)
        {
            Report(new Fields { ["n"] = call["n"], ["fails"] = error.Code, ["reason"] = error.Reason });
        }
    }

    private sealed class FrameContext : SynchronizationContext
    {
        private readonly ConcurrentQueue<Action> posted = new();

        public override void Post(SendOrPostCallback d, object? state) => posted.Enqueue(() => d(state));

        public void RunPosted()
        {
            while (posted.TryDequeue(out var work)) work();
        }
    }
}

internal interface IApp : IDisposable
{
    Task<Value> Call(string name, Fields given);

    void Update();
}
