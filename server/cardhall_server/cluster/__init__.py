"""Many nodes: relaying a client's commands to the node that owns the room, takeover and drain."""
