"""Matchmaking by rating, across all nodes."""
