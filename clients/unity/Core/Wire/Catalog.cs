#nullable enable
using System;

namespace Cardhall
{
    /// <summary>Reads each map as the record for its game and tag, or else as their base.</summary>
    internal static partial class Catalog
    {
        private const string ScriptMark = "script ";

        public static Shape? ReadMessage(Fields fields)
        {
            var blank = NewMessage(fields.Take("t").AsString());
            var isScript = fields["script"].Content is true;
            var game = blank is RoomState ? KeyOf(fields["game_id"].AsString(), isScript) : "";
            return blank is null ? null : Shape.Read(blank, fields, game);
        }

        /// <summary>What tells a game from its other versions, and from a studio's game of its name.</summary>
        public static string KeyOf(RoomState state) => KeyOf(state.GameId, state.Script);

        public static Options ReadOptions(Value map, string game) =>
            Shape.Read(NewOptions(game) ?? new Options(), map, game);

        public static View ReadView(Value map, string game) =>
            Shape.Read(NewView(game) ?? (IsScript(game) ? new ScriptView() : new View()), map, game);

        public static Move ReadMove(Value map, string game) =>
            Shape.Read(NewMove(game, map["t"].AsString()) ?? new Move(), map, game);

        public static Prompt ReadPrompt(Value map, string game) => (Prompt)ReadEvent(map, game);

        public static Offer ReadOffer(Value map, string game) => (Offer)ReadEvent(map, game);

        public static RoomEvent ReadEvent(Value map, string game)
        {
            var type = map["t"].AsString();
            var shared = IsScript(game) ? NewScriptEvent(type) : null;
            return Shape.Read(shared ?? NewEvent(game, type) ?? NewBase(map), map, game);
        }

        private static RoomEvent NewBase(Value map)
        {
            if (map["prompt"].IsNull || map["moves"].IsNull || map["to"].IsNull) return new RoomEvent();
            return map["default"].IsNull ? new Offer() : new Prompt();
        }

        /// <summary>The game's id, without the version if that is 1, and with a mark for a script.</summary>
        private static string KeyOf(string id, bool isScript) =>
            (isScript ? ScriptMark : "") + (id.EndsWith("@1", StringComparison.Ordinal) ? id[..^2] : id);

        private static bool IsScript(string game) => game.StartsWith(ScriptMark, StringComparison.Ordinal);
    }
}
