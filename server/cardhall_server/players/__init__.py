"""What outlives a room: the database, matches, ratings, the archive and matchmaking."""
