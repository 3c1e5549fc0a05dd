#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Cardhall
{
    /// <summary>A map of the protocol, with a property for each field that is known.</summary>
    public abstract record Shape
    {
        private protected Shape() { }

        /// <summary>The fields with no property: a newer server's, or your own game's.</summary>
        public Fields Extra { get; private set; } = new Fields();

        /// <summary>All of its fields, under their names in the protocol.</summary>
        public Fields ToFields()
        {
            var fields = new Fields();
            WriteTo(fields);
            foreach (var (name, value) in Extra) fields[name] = value;
            return fields;
        }

        /// <summary>Uses the map up: what the properties leave of it is <see cref="Extra"/>.</summary>
        internal static T Read<T>(T blank, Value map, string game)
            where T : Shape
        {
            blank.Extra = map.AsFields();
            blank.ReadFrom(blank.Extra, game);
            return blank;
        }

        private protected static Value Written(Shape? shape) => shape?.ToFields();

        private protected static IReadOnlyDictionary<string, T> ReadMap<T>(Value map, Func<Value, T> read) =>
            map.AsFields().ToDictionary(field => field.Key, field => read(field.Value));

        private protected static Value WrittenMap<T>(IReadOnlyDictionary<string, T> shapes)
            where T : Shape
        {
            var fields = new Fields();
            foreach (var (name, shape) in shapes) fields[name] = shape.ToFields();
            return fields;
        }

        private protected virtual void ReadFrom(Fields fields, string game) { }

        private protected virtual void WriteTo(Fields fields) { }
    }

    /// <summary>A map that names itself.</summary>
    public abstract record Tagged : Shape
    {
        private protected Tagged() { }

        /// <summary>The protocol's <c>t</c>, such as <c>round_start</c>.</summary>
        public string Type { get; private protected set; } = "";

        private protected override void ReadFrom(Fields fields, string game) =>
            Type = fields.Take("t").AsString();

        private protected override void WriteTo(Fields fields) => fields["t"] = Type;
    }

    /// <summary>Something that happened in a room. One with no record of its own is just this.</summary>
    public record RoomEvent : Tagged
    {
        internal RoomEvent() { }
    }

    /// <summary>An answer to a prompt.</summary>
    public record Move : Tagged
    {
        /// <summary>For your own game: <c>new Move("bet") { Extra = { ["chips"] = 5 } }</c>.</summary>
        public Move(string type) => Type = type;

        internal Move() { }
    }

    internal abstract record Command : Tagged;
}
