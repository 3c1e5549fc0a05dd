namespace Cardhall.Driver;

/// <summary>Each public method is a test, which test_checks.py runs by its name.</summary>
internal static partial class Checks
{
    public static void AQuietLinkIsPingedAndASilentOneIsReplaced()
    {
        using var bench = new Bench();
        bench.Sit();

        bench.Run(2490);
        Same(0, bench.Wire.Sent.Count);
        bench.Run(10);
        Same("ping", bench.Wire.Sent.Single()["t"].AsString());
        bench.Run(2490);
        Same(ClientStatus.Connected, bench.Client.Status);
        bench.Run(10);
        Same((ClientStatus.Reconnecting, TransportState.Closed), (bench.Client.Status, bench.Wire.State));

        bench.Run(100);
        bench.Welcome();
        var resume = bench.Reply("join", """{"t": "ok"}""");
        Same((4, long.MaxValue), (resume["since"].AsInt(), resume["epoch"].AsLong()));
        Same(ClientStatus.Connected, bench.Client.Status);
    }

    public static void ASocketThatNeverOpensIsGivenUp()
    {
        using var bench = new Bench(options => options.Transport = _ => new Wire());
        var connecting = bench.Client.ConnectAsync();

        bench.Run(6000);
        Same(false, connecting.IsCompleted);
        bench.Run(10);

        Same(ErrorCodes.Disconnected, FailureOf(connecting));
    }

    public static void ASocketThatOpensSlowlyHasTheUsualTimeForItsFirstReply()
    {
        var wire = new Wire();
        using var bench = new Bench(options => options.Transport = _ => wire);
        bench.Wires.Add(wire);
        _ = bench.Client.ConnectAsync();
        bench.Run(3000);

        wire.State = TransportState.Open;
        bench.Run(3900);
        bench.Welcome();

        Same(ClientStatus.Connected, bench.Client.Status);
    }

    public static void TheCountdownKeepsTheServersTime()
    {
        using var bench = new Bench();
        var room = bench.Sit();
        Same(20, room.SecondsLeft);

        bench.Run(1500);
        Same(18.5, room.SecondsLeft);
        bench.NowMs += 60_000;
        Same(0, room.SecondsLeft);

        bench.Wire.Push(Bench.Step(5, """{"t": "waiting_for", "seats": []}"""));
        bench.Client.Tick();
        Same(null, room.SecondsLeft);
    }

    public static void TheCountdownRecoversWhenThePhonesClockIsSet()
    {
        using var bench = new Bench();
        var room = bench.Sit();

        bench.NowMs -= 600_000;
        bench.Client.Tick();
        bench.Run(100);
        bench.Reply("ping", """{"t": "ok", "now_ms": 5000050}""");

        Same(19.9, room.SecondsLeft);
    }

    public static void ALostServerIsTriedLessAndLessOftenUntilPatienceEnds()
    {
        using var bench = new Bench();
        var room = bench.Sit();
        var chatting = room.ChatAsync("Anyone?");
        (bench.Reachable, bench.Wire.State) = (false, TransportState.Closed);

        bench.Run(60_000);
        Same(ClientStatus.Reconnecting, bench.Client.Status);
        Same(true, bench.Wires.Count is >= 20 and <= 210);
        bench.Run(3100);

        Same((ErrorCodes.Disconnected, ErrorCodes.Disconnected), (FailureOf(chatting), room.EndReason));
        Same(ErrorCodes.Disconnected, bench.Client.Error?.Code);
    }

    public static void PatienceDoesNotRunOutWhileTheAppIsPaused()
    {
        using var bench = new Bench();
        bench.Connect();
        (bench.Reachable, bench.Wire.State) = (false, TransportState.Closed);
        bench.Run(1000);

        bench.NowMs += 3_600_000;
        bench.Run(5000);

        Same(ClientStatus.Reconnecting, bench.Client.Status);
    }

    public static void TheServersPauseIsKept()
    {
        using var bench = new Bench();
        _ = bench.Sit().ChatAsync("Hello");

        bench.Reply("chat", """{"t": "error", "code": "rate_limited", "message": "", "retry_after_ms": 2000}""");
        bench.Run(2000);
        Same(0, bench.Wire.Sent.Count);
        bench.Run(100);
        Same(1, bench.Wire.Sent.Count);

        bench.Wire.Push("""{"t": "bye", "code": "restart", "message": "", "retry": true, "retry_after_ms": 5000}""");
        bench.Run(5010);
        Same(1, bench.Wires.Count);
        bench.Run(100);
        Same(2, bench.Wires.Count);
    }

    public static void ATokenSourceThatFailsOrHangsIsAskedAgain()
    {
        var tokens = new Queue<Func<Task<string>>>([
            () => Task.FromResult("first"),
            () => throw new IOException(),
            () => Task.FromResult(" "),
            () => new TaskCompletionSource<string>().Task,
            () => Task.FromResult("last"),
        ]);
        using var bench = new Bench(options => options.TokenSource = () => tokens.Dequeue()());
        bench.Connect();

        bench.Wire.State = TransportState.Closed;
        bench.Run(17_000);

        Same((2, "last"), (bench.Wires.Count, bench.Wire.Sent.Peek()["token"].AsString()));
    }

    public static void ReconnectingOnPurposeIsAtOnce()
    {
        using var bench = new Bench();
        bench.Connect();

        bench.Client.Reconnect();
        bench.Client.Tick();

        Same((2, "secret"), (bench.Wires.Count, bench.Wire.Sent.Single()["token"].AsString()));
    }

    public static void ComingBackFromAPauseDoesNotTakeTheSeatFromANewerDevice()
    {
        using var bench = new Bench();
        bench.Sit();
        bench.Wire.Push("""{"t": "bye", "code": "replaced", "message": "", "retry": false}""");

        bench.Client.Reconnect();
        bench.Run(1000);

        Same((1, "replaced"), (bench.Wires.Count, bench.Client.Error?.Code));
    }

    internal static void Same<T>(T expected, T found)
    {
        if (!Equals(expected, found)) throw new InvalidOperationException($"Expected {expected}, and found {found}.");
    }

    private static string? FailureOf(Task task) => (task.Exception?.InnerException as CardhallException)?.Code;
}
