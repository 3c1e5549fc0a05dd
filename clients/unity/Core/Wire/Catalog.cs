#nullable enable
namespace Cardhall
{
    /// <summary>Reads each map as the record for its game and tag, or else as their base.</summary>
    internal static partial class Catalog
    {
        public static Shape? ReadMessage(Fields fields)
        {
            var blank = NewMessage(fields.Take("t").AsString());
            var game = blank is RoomState ? fields["game"].AsString() : "";
            return blank is null ? null : Shape.Read(blank, fields, game);
        }

        public static Options ReadOptions(Value map, string game) =>
            Shape.Read(NewOptions(game) ?? new Options(), map, game);

        public static View ReadView(Value map, string game) =>
            Shape.Read(NewView(game) ?? new View(), map, game);

        public static Move ReadMove(Value map, string game) =>
            Shape.Read(NewMove(game, map["t"].AsString()) ?? new Move(), map, game);

        public static Prompt ReadPrompt(Value map, string game) => (Prompt)ReadEvent(map, game);

        public static RoomEvent ReadEvent(Value map, string game)
        {
            var asks = !(map["prompt"].IsNull || map["moves"].IsNull || map["default"].IsNull);
            var blank = NewEvent(game, map["t"].AsString());
            return Shape.Read(blank ?? (asks ? new Prompt() : new RoomEvent()), map, game);
        }
    }
}
