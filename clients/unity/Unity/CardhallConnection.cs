#nullable enable
using System;
using System.Threading.Tasks;
using UnityEngine;

namespace Cardhall
{
    /// <summary>Ticks a client, keeps its guest's token, and reconnects after a pause or a change of network.</summary>
    [AddComponentMenu("Cardhall/Cardhall Connection")]
    [DisallowMultipleComponent]
    public sealed class CardhallConnection : MonoBehaviour
    {
        private const float NetworkCheckSeconds = 0.5f;

        [SerializeField]
        [Tooltip("Such as wss://example.com/ws. A page that is served over HTTPS needs wss.")]
        private string address = "ws://127.0.0.1:8000/ws";

        [SerializeField]
        [Tooltip("Each name is a guest of its own, so two copies of the game can share a machine.")]
        private string playerName = "Guest";

        private NetworkReachability network;
        private float networkCheckedAt;
        private string? tokenKey;
        private string? storedToken;

        public string Address { get => address; set => address = value; }

        public string PlayerName { get => playerName; set => playerName = value; }

        /// <summary>Gets a token from your backend, at each connection. Such tokens are not stored.</summary>
        public Func<Task<string>>? TokenSource { get; set; }

        /// <summary>The latest that <see cref="ConnectAsync"/> has made.</summary>
        public CardhallClient? Client { get; private set; }

        /// <summary>Closes any earlier client. The new one waits for a lost server until it is disposed.</summary>
        public async Task<CardhallClient> ConnectAsync()
        {
            if (!isActiveAndEnabled) throw new InvalidOperationException("Enable the component, so that it ticks.");
            if (TokenSource is not null) return await OpenAsync(token: null);

            var key = $"Cardhall/{address}/{playerName}";
            CardhallClient guest;
            try
            {
                guest = await OpenAsync(PlayerPrefs.GetString(key, ""));
            }
            catch (CardhallException refusal) when (refusal.Code == ErrorCodes.BadToken && isActiveAndEnabled)
            {
                // A server without Redis forgets its guests when it restarts.
                guest = await OpenAsync(token: null);
            }
            tokenKey = key;
            Store(guest.Token);
            return guest;
        }

        private void Store(string token)
        {
            PlayerPrefs.SetString(tokenKey!, storedToken = token);
            // A phone may end the app without warning.
            PlayerPrefs.Save();
        }

        private async Task<CardhallClient> OpenAsync(string? token)
        {
            Client?.Dispose();
            tokenKey = null;
            var client = Client = new CardhallClient(address, new ClientOptions
            {
                Name = playerName,
                Token = token,
                TokenSource = TokenSource,
                PatienceSeconds = double.PositiveInfinity,
                OnHandlerError = Debug.LogException,
            });
            network = Application.internetReachability;
            await client.ConnectAsync();
            return client;
        }

        private void Update()
        {
            if (Time.unscaledTime - networkCheckedAt >= NetworkCheckSeconds) CheckNetwork();
            Client?.Tick();
            // A guest who is renamed gets a new token.
            if (tokenKey is not null && Client!.Token != storedToken) Store(Client.Token);
        }

        // A socket on the old network doesn't close. It only goes quiet.
        private void CheckNetwork()
        {
            var now = Application.internetReachability;
            if (now != network && now != NetworkReachability.NotReachable) Client?.Reconnect();
            (network, networkCheckedAt) = (now, Time.unscaledTime);
        }

        // Even if the socket has lived, joining again takes the seat back from a bot.
        private void OnApplicationPause(bool paused)
        {
            if (!paused) Client?.Reconnect();
        }

        // Unity calls this before it reloads scripts too, which would otherwise leave the socket open.
        private void OnDisable() => Client?.Dispose();
    }
}
