"""Matchmaking by rating, across all nodes.

A `seek` becomes a ticket in a queue, which the seeker's node keeps in the store. Passes over the
queue group parties into tables, and each table is followed until it is dealt.
"""
