#nullable enable
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public sealed class GUIStyle
    {
        public GUIStyle() { }

        public GUIStyle(GUIStyle other) => richText = other.richText;

        public bool richText { get; set; } = true;

        public int fontSize { get; set; }
    }

    public sealed class GUISkin
    {
        public GUIStyle label { get; } = new GUIStyle();

        public GUIStyle button { get; } = new GUIStyle();
    }

    public static class GUI
    {
        public static GUISkin skin { get; } = new GUISkin();
    }

    public sealed class GUILayoutOption { }

    /// <summary>Notes what is drawn, and plays the user's part.</summary>
    public static class GUILayout
    {
        public static readonly List<string> Labels = new List<string>();
        public static readonly List<string> Buttons = new List<string>();
        public static readonly List<string> Chosen = new List<string>();
        public static string? Pressed;
        public static string? Typed;

        public static GUILayoutOption Width(float width) => new GUILayoutOption();

        public static void Label(string text, GUIStyle style) => Labels.Add(Shown(text, style));

        public static string TextField(string text, params GUILayoutOption[] options) => Typed ?? text;

        public static bool Button(string text, GUIStyle style)
        {
            Buttons.Add(Shown(text, style));
            if (text != Pressed) return false;
            Pressed = null;
            return true;
        }

        public static bool Toggle(bool value, string text, GUIStyle style)
        {
            value ^= Button(text, style);
            if (value) Chosen.Add(text);
            return value;
        }

        private static string Shown(string text, GUIStyle style) =>
            style.richText ? System.Text.RegularExpressions.Regex.Replace(text, "<.*?>", "") : text;

        public sealed class HorizontalScope : IDisposable
        {
            public void Dispose() { }
        }
    }
}
