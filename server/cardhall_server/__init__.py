"""The Cardhall server. `cardhall_server.app` has what other ASGI servers need."""
