"""Finished matches in the database, and the profiles, ratings and leaderboards made of them."""
