#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Cardhall
{
    /// <summary>
    /// Anything that a message can hold. The default is null. Taking it as what it is not throws
    /// <see cref="InvalidCastException"/>.
    /// </summary>
    public readonly struct Value
    {
        private Value(object? content) => Content = content;

        public bool IsNull => Content is null;

        /// <summary>Null, a bool, long, double, string, byte[], Value[] or Fields.</summary>
        internal object? Content { get; }

        /// <summary>A field of a map. Null if it has none of that name.</summary>
        public Value this[string name] => AsFields()[name];

        public static implicit operator Value(bool? flag) => new Value(flag);

        public static implicit operator Value(long? number) => new Value(number);

        public static implicit operator Value(double? number) => new Value(number);

        public static implicit operator Value(string? text) => new Value(text);

        public static implicit operator Value(byte[]? bytes) => new Value(bytes);

        public static implicit operator Value(Value[]? items) => new Value(items);

        public static implicit operator Value(Fields? fields) => new Value(fields);

        /// <summary>A list of anything, as in <c>Value.List(cards, card => card)</c>.</summary>
        public static Value List<T>(IEnumerable<T>? items, Func<T, Value> convert) =>
            items?.Select(convert).ToArray();

        public bool AsBool() => As<bool>("a bool");

        public int AsInt() => checked((int)AsLong());

        public long AsLong() => As<long>("an integer");

        public double AsDouble() => Content is long whole ? whole : As<double>("a number");

        public string AsString() => As<string>("a string");

        public byte[] AsBytes() => As<byte[]>("binary");

        public Fields AsFields() => As<Fields>("a map");

        /// <summary>As in <c>value.AsList(card => card.AsString())</c>.</summary>
        public IReadOnlyList<T> AsList<T>(Func<Value, T> convert) =>
            As<Value[]>("a list").Select(convert).ToArray();

        /// <summary>As JSON.</summary>
        public override string ToString() => JsonWriter.Write(this);

        private T As<T>(string wanted) =>
            Content is T content ? content : throw new InvalidCastException($"This is not {wanted}.");
    }
}
