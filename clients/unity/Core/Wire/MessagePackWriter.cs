#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Cardhall
{
    internal static class MessagePackWriter
    {
        public static byte[] Write(Value value)
        {
            var frame = new List<byte>();
            frame.Put(value);
            return frame.ToArray();
        }

        private static void Put(this List<byte> frame, Value value)
        {
            switch (value.Content)
            {
                case bool flag:
                    frame.Add(flag ? (byte)0xc3 : (byte)0xc2);
                    break;
                case long number:
                    if (number is >= -32 and <= 127) frame.Add((byte)number);
                    else if (number == (short)number) frame.Put(0xd1, number, size: 2);
                    else frame.Put(0xd3, number, size: 8);
                    break;
                case double number:
                    frame.Put(0xcb, BitConverter.DoubleToInt64Bits(number), size: 8);
                    break;
                case string text:
                    var utf8 = Encoding.UTF8.GetBytes(text);
                    frame.PutLength(utf8.Length, tiny: 0xa0, mostTiny: 31, wide: 0xda);
                    frame.AddRange(utf8);
                    break;
                case byte[] bytes:
                    frame.Put(0xc6, bytes.Length, size: 4);
                    frame.AddRange(bytes);
                    break;
                case Value[] items:
                    frame.PutLength(items.Length, tiny: 0x90, mostTiny: 15, wide: 0xdc);
                    foreach (var item in items) frame.Put(item);
                    break;
                case Fields fields:
                    frame.PutLength(fields.Count, tiny: 0x80, mostTiny: 15, wide: 0xde);
                    foreach (var (name, field) in fields)
                    {
                        frame.Put(name);
                        frame.Put(field);
                    }
                    break;
                default:
                    frame.Add(0xc0);
                    break;
            }
        }

        private static void PutLength(this List<byte> frame, int length, int tiny, int mostTiny, int wide)
        {
            if (length <= mostTiny) frame.Add((byte)(tiny | length));
            else if (length <= ushort.MaxValue) frame.Put(wide, length, size: 2);
            else frame.Put(wide + 1, length, size: 4);
        }

        private static void Put(this List<byte> frame, int marker, long number, int size)
        {
            frame.Add((byte)marker);
            for (var shift = 8 * (size - 1); shift >= 0; shift -= 8) frame.Add((byte)(number >> shift));
        }
    }
}
