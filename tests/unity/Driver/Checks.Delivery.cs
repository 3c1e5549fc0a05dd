namespace Cardhall.Driver;

internal static partial class Checks
{
    private const string Hi = """{"t": "chat", "seat": 1, "text": "Hi"}""";

    public static void AnIdleTickAllocatesNothing()
    {
        using var bench = new Bench();
        var room = bench.Sit();
        _ = room.ChatAsync("A command is in flight");
        bench.Run(100);

        var before = GC.GetAllocatedBytesForCurrentThread();
        bench.Run(2000);
        _ = room.SecondsLeft;

        Same(0, GC.GetAllocatedBytesForCurrentThread() - before);
    }

    public static void AHandlerThatThrowsKeepsNoOtherFromHearing()
    {
        using var bench = new Bench();
        var room = bench.Sit();
        var heard = 0;
        room.Chat += _ => throw new InvalidOperationException();
        room.Chat += _ => heard++;

        bench.Wire.Push(Bench.Step(5, Hi));
        bench.Wire.Push(Bench.Step(6, Hi));
        bench.Client.Tick();

        Same((2, 2), (heard, bench.Thrown.Count));
    }

    public static void AHandlerFindsTheRoomAsItsStepLeftIt()
    {
        using var bench = new Bench();
        var room = bench.Sit();
        var (before, seen) = (room.State, new List<long>());
        room.Chat += _ =>
        {
            bench.Client.Tick();
            seen.Add(room.State.Seq);
        };

        bench.Wire.Push(Bench.Step(5, Hi));
        bench.Wire.Push(Bench.Step(6, Hi));
        bench.Client.Tick();

        Same(("5 6", 4L), (string.Join(" ", seen), before.Seq));
    }

    public static void WhoeverSubscribesInTheFrameOfAJoinMissesNothing()
    {
        using var bench = new Bench();
        bench.Connect();
        var joining = bench.Client.JoinAsync("K7PQ2M");
        var heard = new List<string>();
        bench.Wire.Push($$"""{"id": {{bench.Wire.Sent.Dequeue()["id"]}}, {{Bench.Snapshot[1..]}}""");
        bench.Wire.Push(Bench.Step(5, Hi));
        bench.Client.Tick();

        joining.Result.Snapshot += state => heard.Add($"snapshot {state.Seq}");
        joining.Result.YourTurn += turn => heard.Add(turn.GetType().Name);
        joining.Result.Chat += chat => heard.Add(chat.Text);
        bench.Client.Tick();

        Same("snapshot 4, BluffYourTurn, Hi", string.Join(", ", heard));
    }

    public static void EachEventReachesItsOwnHandlers()
    {
        using var bench = new Bench();
        var room = bench.Sit();
        var heard = new List<string>();
        room.PlayerJoined += joined => heard.Add(joined.Name);
        room.RoundStart += start => heard.Add(start.Pool);
        room.ObjectNow += asked => heard.Add(((BluffObjectNow)asked).Claim);
        room.PlayerLeft += left => heard.Add($"seat {left.Seat}");
        room.RoundOver += over => heard.Add(over.Reason);
        room.ShuffleChecked += check => heard.Add($"{check.Verdict}");
        room.Ended += heard.Add;

        bench.Wire.Push(Bench.Snapshot.Replace("\"seats\": [],", "\"seats\": [null, null],")
            .Replace("\"options\": {}", "\"options\": {\"reveal\": false}"));
        bench.Wire.Push(Bench.Step(5, """
            {"t": "player_joined", "seat": 1, "player": "q", "name": "Bo", "bot": false},
            {"t": "round_start", "round": 2, "pool": "K7PQ2M-2", "counts": [1, 1], "entropy": [], "stacked": false,
             "first": 1, "deck_size": 52},
            {"t": "object_now", "to": [0], "moves": [], "default": {"t": "accept"}, "prompt": 5, "seat": 1,
             "count": 1, "claim": "Q"},
            {"t": "player_left", "seat": 1, "plays_on": false},
            {"t": "round_over", "round": 2, "pool": "", "reason": "player_left", "players": [], "winners": [],
             "left": [1], "scores": [], "totals": [], "next_commitment": ""},
            {"t": "room_closed", "reason": "finished"}
            """));
        bench.Client.Tick();

        Same("Bo, K7PQ2M-2, Q, seat 1, player_left, Unchecked, closed", string.Join(", ", heard));
    }

    public static void DisposingEndsEverythingWithNoFurtherTick()
    {
        var bench = new Bench();
        var room = bench.Sit();
        var heard = new List<string>();
        bench.Client.StatusChanged += status => heard.Add($"{status}");
        room.Ended += heard.Add;
        var earlier = room.ChatAsync("Bye");

        bench.Dispose();

        Same((ErrorCodes.Disconnected, ErrorCodes.Disconnected), (FailureOf(earlier), FailureOf(room.LeaveAsync())));
        Same(("disconnected Closed", TransportState.Closed), (string.Join(" ", heard), bench.Wire.State));
        Same(null, room.State.Prompt);
    }

    public static void AHandlerMayDisposeTheClient()
    {
        var bench = new Bench();
        var room = bench.Sit();
        room.Chat += _ => bench.Dispose();

        bench.Wire.Push(Bench.Step(5, Hi));
        bench.Wire.Push(Bench.Step(6, Hi));
        bench.Client.Tick();

        Same((5L, ErrorCodes.Disconnected, 0), (room.State.Seq, room.EndReason, bench.Thrown.Count));
    }

    public static void AFrameThatMakesNoSenseClosesTheClient()
    {
        string[] frames = ["", "c1", "81a174", "dd7fffffff", "8000", "01", "81a17401", "7b2274", new('9', 2000)];
        foreach (var hex in frames)
        {
            using var bench = new Bench();
            var chatting = bench.Sit().ChatAsync("Hello");

            bench.Wire.Unread.Enqueue(Convert.FromHexString(hex));
            bench.Client.Tick();

            Same((ErrorCodes.Unreadable, ClientStatus.Closed), (FailureOf(chatting), bench.Client.Status));
        }
    }

    public static void APasteTooLongForAFrameIsRefusedAndNotSent()
    {
        using var bench = new Bench();

        var chatting = bench.Sit().ChatAsync(new string('x', 20_000));
        bench.Client.Tick();

        Same((ErrorCodes.BadMessage, 0), (FailureOf(chatting), bench.Wire.Sent.Count));
    }

    public static void UnknownFieldsAreKeptThroughTheFold()
    {
        using var bench = new Bench();
        var room = bench.Sit();
        var heard = "";
        room.Chat += chat => heard = $"{chat.Extra}";

        bench.Wire.Push($$"""{"felt": "green", {{Bench.Snapshot[1..]}}""");
        bench.Wire.Push(Bench.Step(5, """{"t": "chat", "seat": 1, "text": "Hi", "mood": [1.5]}"""));
        bench.Client.Tick();

        Same(("""{"mood":[1.5]}""", """{"felt":"green"}"""), (heard, $"{room.State.Extra}"));
    }

    public static void OnlyTheOptionsThatAreSetAreSent()
    {
        var options = new BluffOptions { TurnSeconds = 0.5, MaxTurns = 9, Extra = { ["ante"] = 5 } };

        Same("""{"turn_seconds":0.5,"max_turns":9,"ante":5}""", $"{options.ToFields()}");
    }

    public static void ARoomMayBePrivateAndStacked()
    {
        using var bench = new Bench();
        bench.Connect();

        var creating = bench.Client.CreateAsync("bluff", isPrivate: true, deal: new Fields { ["first"] = 1 });
        var sent = bench.Reply("create", """{"t": "ok", "room": "K7PQ2M"}""");

        Same((true, 1, "K7PQ2M"), (sent["private"].AsBool(), sent["deal"]["first"].AsInt(), creating.Result));
    }

    public static void AStudiosMoveHasItsOwnFields()
    {
        var move = new Move("bet") { Extra = { ["chips"] = 10, ["cards"] = new Value[] { "AS" } } };

        Same("""{"t":"bet","chips":10,"cards":["AS"]}""", $"{move.ToFields()}");
    }

    public static void AnAddressMayBeLoose()
    {
        Same("ws://127.0.0.1:8000/ws", Address.ToUrl(" 127.0.0.1:8000 ").AbsoluteUri);
        Same("wss://example.com/ws", Address.ToUrl("HTTPS://example.com/").AbsoluteUri);
        Same("wss://[::1]:8443/cards/ws?v=1", Address.ToUrl("wss://[::1]:8443/cards/ws/?v=1#top").AbsoluteUri);
    }
}
