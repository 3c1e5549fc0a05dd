"""Finished rounds in the database."""
