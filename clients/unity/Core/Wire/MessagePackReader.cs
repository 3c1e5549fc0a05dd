#nullable enable
using System;
using System.Text;
using static System.Buffers.Binary.BinaryPrimitives;

namespace Cardhall
{
    internal ref struct MessagePackReader
    {
        // A stack overflow can't be caught.
        public const int MostDepth = 64;

        private ReadOnlySpan<byte> rest;

        public static Value Read(byte[] frame)
        {
            var reader = new MessagePackReader { rest = frame };
            var value = reader.Next(depth: 0);
            return reader.rest.IsEmpty ? value : throw new FormatException("A frame goes on after its end.");
        }

        private Value Next(int depth)
        {
            if (depth > MostDepth) throw new FormatException("A frame is nested too deeply.");
            var marker = Take(1)[0];
            return marker switch
            {
                <= 0x7f => (long)marker,
                <= 0x8f => Map(marker & 0x0f, depth),
                <= 0x9f => List(marker & 0x0f, depth),
                <= 0xbf => Text(marker & 0x1f),
                0xc0 => default(Value),
                0xc2 or 0xc3 => marker == 0xc3,
                >= 0xc4 and <= 0xc6 => Take(Length(1 << (marker - 0xc4))).ToArray(),
                >= 0xc7 and <= 0xc9 => Extension(Length(1 << (marker - 0xc7))),
                0xca => (double)BitConverter.Int32BitsToSingle(ReadInt32BigEndian(Take(4))),
                0xcb => BitConverter.Int64BitsToDouble(ReadInt64BigEndian(Take(8))),
                >= 0xcc and <= 0xcf => Fitted(Unsigned(1 << (marker - 0xcc))),
                >= 0xd0 and <= 0xd3 => Signed(1 << (marker - 0xd0)),
                >= 0xd4 and <= 0xd8 => Extension(1 << (marker - 0xd4)),
                >= 0xd9 and <= 0xdb => Text(Length(1 << (marker - 0xd9))),
                0xdc or 0xdd => List(Length(2 << (marker - 0xdc)), depth),
                0xde or 0xdf => Map(Length(2 << (marker - 0xde)), depth),
                >= 0xe0 => (long)(sbyte)marker,
                _ => throw new FormatException("A frame is not MessagePack."),
            };
        }

        private Value Map(int count, int depth)
        {
            var fields = new Fields();
            for (var i = 0; i < count; i++)
            {
                // A game may key a map by seat. In JSON those keys would be strings too.
                var key = Next(depth + 1);
                fields[key.Content as string ?? key.ToString()] = Next(depth + 1);
            }
            return fields;
        }

        private Value List(int count, int depth)
        {
            var items = new Value[count];
            for (var i = 0; i < count; i++) items[i] = Next(depth + 1);
            return items;
        }

        private Value Text(int length) => Encoding.UTF8.GetString(Take(length));

        private Value Extension(int length) => Take(1 + length).Slice(1).ToArray();

        private static Value Fitted(ulong number) =>
            number <= long.MaxValue ? (Value)(long)number : (Value)(double)number;

        private long Signed(int size)
        {
            var spare = 64 - (8 * size);
            return (long)Unsigned(size) << spare >> spare;
        }

        private ulong Unsigned(int size)
        {
            var number = 0UL;
            foreach (var part in Take(size)) number = (number << 8) | part;
            return number;
        }

        private int Length(int size)
        {
            var length = Unsigned(size);
            return length <= (ulong)rest.Length ? (int)length : throw CutShort();
        }

        private ReadOnlySpan<byte> Take(int count)
        {
            if (count > rest.Length) throw CutShort();
            var taken = rest.Slice(0, count);
            rest = rest.Slice(count);
            return taken;
        }

        private static FormatException CutShort() => new FormatException("A frame is cut short.");
    }
}
