"""Many nodes: carrying a socket's commands to whichever node owns the room, and taking over."""
