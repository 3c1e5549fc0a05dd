"""Deleting a player who asks for it.

The deleter leaves a tombstone, by which every reader hides the player at once. The history eraser
then takes the player out of the stored rounds.
"""
