"""The climbing bots and their engine: how well they play, and how fast."""
