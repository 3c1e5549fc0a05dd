"""The bots: how well they play, and how fast."""
