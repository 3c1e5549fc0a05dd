"""The rules of the games: no I/O, no clock, and no randomness but what the caller hands in."""
