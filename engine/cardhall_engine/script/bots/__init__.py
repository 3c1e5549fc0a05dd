"""The bots of every script. They guess the hidden cards from what a seat was told, and search."""
