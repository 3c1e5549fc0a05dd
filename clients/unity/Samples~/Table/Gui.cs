#nullable enable
using UnityEngine;

namespace Cardhall.Samples
{
    /// <summary>Rich text is off, or a player's name or chat could restyle the screen.</summary>
    internal static class Gui
    {
        public static void Label(string text) => GUILayout.Label(text, Plain(GUI.skin.label));

        public static bool Button(string text) => GUILayout.Button(text, Plain(GUI.skin.button));

        public static bool Toggle(bool on, string text) => GUILayout.Toggle(on, text, Plain(GUI.skin.button));

        private static GUIStyle Plain(GUIStyle style) => new GUIStyle(style) { richText = false, fontSize = 18 };
    }
}
