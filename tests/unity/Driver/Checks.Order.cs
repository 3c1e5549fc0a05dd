namespace Cardhall.Driver;

/// <summary>Commands that are given before the last one's reply, as buttons give them.</summary>
internal static partial class Checks
{
    private const string Ok = """{"t": "ok"}""";
    private const string Busy = """{"t": "error", "code": "rate_limited", "message": "", "retry_after_ms": 500}""";

    public static void TheLastWordOnBeingReadyCounts()
    {
        using var bench = new Bench();
        var room = SitReady(bench);

        _ = room.ReadyAsync(false);
        var again = room.ReadyAsync();
        bench.Reply("ready", Bench.Step(5, """{"t": "player_ready", "seat": 0, "ready": false}"""));
        var sent = bench.Reply("ready", Bench.Step(6, """{"t": "player_ready", "seat": 0, "ready": true}"""));

        Same((true, 64, true), (sent["ready"].AsBool(), sent["entropy"].AsString().Length, again.IsCompleted));
    }

    public static void BeingReadyAlreadyPledgesNoEntropyThatTheServerWouldIgnore()
    {
        using var bench = new Bench();

        var readying = SitReady(bench).ReadyAsync();
        bench.Client.Tick();

        Same((true, 0), (readying.IsCompleted, bench.Wire.Sent.Count));
    }

    public static void BotsThatAreAddedAtOnceGetASeatEach()
    {
        using var bench = new Bench();
        var room = SitReady(bench);

        _ = room.AddBotAsync();
        _ = room.AddBotAsync();
        var first = bench.Reply("add_bot", Bench.Step(5, """
            {"t": "player_joined", "seat": 1, "player": "b", "name": "Bot", "bot": true}
            """));
        var second = bench.Reply("add_bot", Ok);

        Same((1, 2), (first["seat"].AsInt(), second["seat"].AsInt()));
    }

    public static void FillingWithBotsGoesOnWhenSomeoneSitsFirst()
    {
        using var bench = new Bench();
        _ = SitReady(bench).FillWithBotsAsync();

        bench.Wire.Push(Bench.Step(5, """
            {"t": "player_joined", "seat": 1, "player": "q", "name": "Bo", "bot": false}
            """));
        bench.Reply("add_bot", """{"t": "error", "code": "room_full", "message": ""}""");

        Same(2, bench.Reply("add_bot", Busy)["seat"].AsInt());
    }

    public static void ACommandThatIsPutOffIsNotOvertaken()
    {
        using var bench = new Bench();
        var room = SitReady(bench);

        _ = room.ReadyAsync(false);
        _ = room.AddBotAsync();
        bench.Reply("ready", Busy);
        bench.Run(600);

        bench.Reply("ready", Ok);
        bench.Reply("add_bot", Ok);
    }

    public static void ALeaveThatIsPutOffDoesNotUndoTheNextJoin()
    {
        using var bench = new Bench();
        var room = bench.Sit();

        _ = room.LeaveAsync();
        var joining = bench.Client.JoinAsync("k7pq2m");
        bench.Reply("leave", Busy);
        bench.Run(600);
        bench.Reply("leave", Ok);
        bench.Reply("join", Bench.Snapshot);

        Same(("left", null), (room.EndReason, joining.Result.EndReason));
    }

    public static void ARoomThatWasLeftCannotGiveUpALaterSeat()
    {
        using var bench = new Bench();
        var room = bench.Sit();
        _ = room.LeaveAsync();
        bench.Reply("leave", Ok);
        _ = bench.Client.JoinAsync("K7PQ2M");
        bench.Reply("join", Bench.Snapshot);

        var again = room.LeaveAsync();
        bench.Run(20);

        Same((0, true), (bench.Wire.Sent.Count, again.IsCompletedSuccessfully));
    }

    public static void ALeaveWhoseReplyIsLostIsStillALeave()
    {
        using var bench = new Bench();
        var room = SitReady(bench);
        var leaving = room.LeaveAsync();

        bench.Client.Reconnect();
        bench.Client.Tick();
        bench.Welcome();
        bench.Wire.Push(Bench.Step(5, """{"t": "player_left", "seat": 0, "plays_on": false}"""));
        bench.Reply("join", Ok);
        while (bench.Wire.Sent.Count > 0) bench.Reply("leave", Ok);

        Same(("left", true), (room.EndReason, leaving.IsCompletedSuccessfully));
    }

    public static void ANewNetworkDoesNotWaitForATokenThatWasAskedForOnTheOld()
    {
        var tokens = new Queue<Task<string>>(
            [Task.FromResult("first"), new TaskCompletionSource<string>().Task, Task.FromResult("last")]);
        using var bench = new Bench(options => options.TokenSource = tokens.Dequeue);
        bench.Connect();
        bench.Wire.State = TransportState.Closed;
        bench.Run(1000);

        bench.Client.Reconnect();
        bench.Client.Tick();

        Same((2, "last"), (bench.Wires.Count, bench.Wire.Sent.FirstOrDefault()?["token"].AsString()));
    }

    private static Room SitReady(Bench bench)
    {
        var room = bench.Sit();
        bench.Wire.Push("""
            {"t": "snapshot", "room": "K7PQ2M", "seq": 4, "epoch": 1, "game": "bluff", "game_id": "bluff@1",
             "options": {}, "private": false, "stacked": false, "closed": false, "round": 0, "status": "waiting",
             "seat": 0, "commitment": "", "seats": [
             {"player": "p", "name": "Ada", "bot": false, "ready": true, "connected": true, "autoplay": false,
              "score": 0, "left": false}, null, null]}
            """);
        bench.Client.Tick();
        Same(null, bench.Client.Error);
        return room;
    }
}
