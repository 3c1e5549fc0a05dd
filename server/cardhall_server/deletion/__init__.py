"""Deleting a player who asks for it, from the database, the store and every node."""
