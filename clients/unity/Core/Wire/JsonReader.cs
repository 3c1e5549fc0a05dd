#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Cardhall
{
    /// <summary>For HTTP replies, and a <c>bye</c> that comes before the client's first frame.</summary>
    internal sealed class JsonReader
    {
        private readonly string text;
        private int at;

        private JsonReader(string text) => this.text = text;

        public static Value Read(string text) => new JsonReader(text).Next(depth: 0);

        private Value Next(int depth)
        {
            if (depth > MessagePackReader.MostDepth) throw Malformed();
            if (Skip("{")) return Map(depth);
            if (Skip("[")) return List(depth);
            if (Skip("\"")) return Text();
            if (Skip("true")) return true;
            if (Skip("false")) return false;
            return Skip("null") ? default : Number();
        }

        private Fields Map(int depth)
        {
            var fields = new Fields();
            for (var first = true; !Skip("}"); first = false)
            {
                if (!first) Expect(",");
                Expect("\"");
                var name = Text();
                Expect(":");
                fields[name] = Next(depth + 1);
            }
            return fields;
        }

        private Value[] List(int depth)
        {
            var items = new List<Value>();
            while (!Skip("]"))
            {
                if (items.Count > 0) Expect(",");
                items.Add(Next(depth + 1));
            }
            return items.ToArray();
        }

        private string Text()
        {
            var built = new StringBuilder();
            for (var letter = Take(); letter != '"'; letter = Take())
            {
                built.Append(letter == '\\' ? Escaped() : letter);
            }
            return built.ToString();
        }

        private char Escaped() => Take() switch
        {
            'b' => '\b',
            'f' => '\f',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'u' => (char)Convert.ToUInt16($"{Take()}{Take()}{Take()}{Take()}", 16),
            var itself => itself,
        };

        private Value Number()
        {
            var start = at;
            while (at < text.Length && "+-.0123456789Ee".Contains(text[at])) at++;
            var digits = text.AsSpan(start, at - start);
            var plain = CultureInfo.InvariantCulture;
            if (long.TryParse(digits, NumberStyles.Integer, plain, out var whole)) return whole;
            return double.TryParse(digits, NumberStyles.Float, plain, out var real) ? real : throw Malformed();
        }

        private bool Skip(string word)
        {
            while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
            var found = text.AsSpan(at).StartsWith(word.AsSpan());
            if (found) at += word.Length;
            return found;
        }

        private void Expect(string word)
        {
            if (!Skip(word)) throw Malformed();
        }

        private char Take() => at < text.Length ? text[at++] : throw Malformed();

        private static FormatException Malformed() => new FormatException("A frame is not JSON.");
    }
}
