"""WebSocket transports: they turn a socket's bytes into frames for its session, and back."""
