using Cardhall;
using UnityEngine;

[RequireComponent(typeof(CardhallConnection))]
public class FirstGame : MonoBehaviour
{
    async void Start()
    {
        var client = await GetComponent<CardhallConnection>().ConnectAsync();
        var code = await client.CreateAsync("bluff", new BluffOptions { Rounds = 1, BotSeconds = 0 });
        var room = await client.JoinAsync(code);

        room.YourTurn += async turn => await room.MoveAsync(turn, turn.Default);
        room.ObjectNow += async asked => await room.MoveAsync(asked, new BluffAccept());
        room.RoundOver += over => Debug.Log($"Seat {over.Winners[0]} won.");

        await room.FillWithBotsAsync();
        await room.ReadyAsync();
    }
}
