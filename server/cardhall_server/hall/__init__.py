"""The rooms of one process, running: fed with commands, committed, and heard by their members."""
