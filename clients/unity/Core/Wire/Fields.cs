#nullable enable
using System.Collections;
using System.Collections.Generic;

namespace Cardhall
{
    /// <summary>A map, as in <c>new Fields { ["ante"] = 5 }</c>.</summary>
    public sealed class Fields : IEnumerable<KeyValuePair<string, Value>>
    {
        private readonly Dictionary<string, Value> values = new Dictionary<string, Value>();

        public int Count => values.Count;

        /// <summary>A field that is not there reads as null.</summary>
        public Value this[string name]
        {
            get => values.TryGetValue(name, out var value) ? value : default;
            set => values[name] = value;
        }

        public IEnumerator<KeyValuePair<string, Value>> GetEnumerator() => values.GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>As JSON.</summary>
        public override string ToString() => JsonWriter.Write(this);

        internal Value Take(string name) => values.Remove(name, out var value) ? value : default;

        internal void SetUnlessNull(string name, Value value)
        {
            if (!value.IsNull) values[name] = value;
        }
    }
}
