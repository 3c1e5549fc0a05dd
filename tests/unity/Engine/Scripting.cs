#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class MonoBehaviour
    {
        /// <summary>The one GameObject's components.</summary>
        public static readonly List<MonoBehaviour> All = new List<MonoBehaviour>();

        public bool isActiveAndEnabled => All.Contains(this);

        public T GetComponent<T>() => All.OfType<T>().Single();
    }

    public enum NetworkReachability
    {
        NotReachable,
        ReachableViaCarrierDataNetwork,
        ReachableViaLocalAreaNetwork,
    }

    public static class Application
    {
        public static NetworkReachability internetReachability { get; set; } =
            NetworkReachability.ReachableViaLocalAreaNetwork;
    }

    public static class Time
    {
        public static float unscaledTime { get; set; }
    }

    public static class Debug
    {
        public static string Logged { get; private set; } = "";

        public static void Log(object message) => Logged += message;

        public static void LogException(Exception exception) => Console.Error.WriteLine(exception);
    }

    /// <summary>What was not saved is lost, as when a phone ends an app.</summary>
    public static class PlayerPrefs
    {
        private static readonly Dictionary<string, string> Unsaved = new Dictionary<string, string>();
        private static Dictionary<string, string> saved = new Dictionary<string, string>();

        public static string GetString(string key, string defaultValue) => saved.GetValueOrDefault(key, defaultValue);

        public static void SetString(string key, string value) => Unsaved[key] = value;

        public static void Save() => saved = new Dictionary<string, string>(Unsaved);
    }

    public sealed class SerializeField : Attribute { }

    public sealed class DisallowMultipleComponent : Attribute { }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }

    public sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type requiredComponent) { }
    }
}
