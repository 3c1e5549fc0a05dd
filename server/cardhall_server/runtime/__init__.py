"""Rooms at work on this node: their commands, timers, commits and subscribers."""
