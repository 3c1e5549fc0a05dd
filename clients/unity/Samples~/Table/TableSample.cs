#nullable enable
using System;
using System.Threading.Tasks;
using UnityEngine;

namespace Cardhall.Samples
{
    /// <summary>Add it to an empty GameObject, start a server, and press Play.</summary>
    [RequireComponent(typeof(CardhallConnection))]
    public sealed class TableSample : MonoBehaviour
    {
        [SerializeField]
        private float turnSeconds = 20;

        [SerializeField]
        private float botSeconds = 1;

        private CardhallConnection connection = null!;
        private Table? table;
        private string code = "";
        private string notice = "";

        private void Start()
        {
            connection = GetComponent<CardhallConnection>();
            Run(ConnectAsync);
        }

        private void OnGUI()
        {
            if (connection == null) return;
            var status = connection.Client?.Status ?? ClientStatus.Closed;
            Gui.Label($"{status}. {notice}");
            if (status == ClientStatus.Closed)
            {
                if (Gui.Button("Connect")) Run(ConnectAsync);
            }
            else if (table is not null)
            {
                table.Draw();
            }
            else if (status == ClientStatus.Connected)
            {
                DrawLobby(connection.Client!);
            }
        }

        private void DrawLobby(CardhallClient client)
        {
            if (Gui.Button("Bluff")) Create(client, "bluff", new BluffOptions());
            if (Gui.Button("Cheat for six"))
            {
                Create(client, "bluff", new BluffOptions { Seats = 6, Decks = 2, Claims = "ascending" });
            }
            if (Gui.Button("Pao De Kuai")) Create(client, "paodekuai", new PaoDeKuaiOptions());
            if (Gui.Button("Dou Dizhu")) Create(client, "doudizhu", new DouDizhuOptions());
            if (Gui.Button("Euchre")) Create(client, "euchre", new Options());
            using (new GUILayout.HorizontalScope())
            {
                code = GUILayout.TextField(code, GUILayout.Width(120));
                if (Gui.Button("Join by code")) Run(() => JoinAsync(client, code));
            }
        }

        private async Task ConnectAsync()
        {
            var client = await connection.ConnectAsync();
            if (client.SeatedIn.Count > 0) await JoinAsync(client, client.SeatedIn[0]);
        }

        private void Create(CardhallClient client, string game, Options options)
        {
            options.TurnSeconds = turnSeconds;
            options.BotSeconds = botSeconds;
            Run(async () => await JoinAsync(client, await client.CreateAsync(game, options)));
        }

        private async Task JoinAsync(CardhallClient client, string roomCode)
        {
            var room = await client.JoinAsync(roomCode);
            var joined = table = new Table(room, Run);
            room.Ended += reason =>
            {
                if (table == joined) (table, notice) = (null, $"Out of {room.Code}: {reason}.");
            };
        }

        private async void Run(Func<Task> work)
        {
            try
            {
                notice = "";
                await work();
            }
            catch (CardhallException error)
            {
                notice = error.Message;
            }
        }
    }
}
