using System.Reflection;
using Cardhall.Samples;
using UnityEngine;

namespace Cardhall.Driver;

/// <summary>Plays Unity's part for the component and the sample, whose messages it sends by name.</summary>
internal sealed class SampleApp : IApp
{
    private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    public void Update()
    {
        Time.unscaledTime += 0.02f;
        Send("Update");
    }

    public void Dispose() => Send("OnDisable");

    public Task<Value> Call(string name, Fields given)
    {
        switch (name)
        {
            case "launch":
                Launch(given);
                break;
            case "pause":
                Send("OnApplicationPause", true);
                Send("OnApplicationPause", false);
                break;
            case "leave_wifi":
                Application.internetReachability = NetworkReachability.ReachableViaCarrierDataNetwork;
                break;
            case "press":
                Draw(given["button"].AsString(), given["typed"].IsNull ? null : given["typed"].AsString());
                break;
        }
        Draw(null, null);
        return Task.FromResult<Value>(new Fields
        {
            ["text"] = string.Join("\n", GUILayout.Labels) + Debug.Logged,
            ["buttons"] = Value.List(GUILayout.Buttons, text => text),
            ["chosen"] = Value.List(GUILayout.Chosen, text => text),
        });
    }

    private static void Launch(Fields given)
    {
        Send("OnDisable");
        MonoBehaviour.All.Clear();
        MonoBehaviour script = given["first_game"].IsNull ? new TableSample() : new FirstGame();
        script.GetType().GetField("botSeconds", Private)?.SetValue(script, 0f);
        var connection = new CardhallConnection
        {
            Address = given["url"].AsString(),
            PlayerName = given["name"].AsString(),
        };
        MonoBehaviour.All.AddRange([connection, script]);
        Send("OnApplicationPause", false);
        Send("Start");
    }

    private static void Draw(string? pressed, string? typed)
    {
        (GUILayout.Pressed, GUILayout.Typed) = (pressed, typed);
        GUILayout.Labels.Clear();
        GUILayout.Buttons.Clear();
        GUILayout.Chosen.Clear();
        Send("OnGUI");
    }

    private static void Send(string message, params object[] arguments)
    {
        foreach (var part in MonoBehaviour.All) part.GetType().GetMethod(message, Private)?.Invoke(part, arguments);
    }
}
