"""What outlives a room: the database, matches, ratings, the archive and matchmaking."""

import re

# The ids of bots, and those that stand for deleted players. Nobody can sign in under one.
NO_PERSON = re.compile(r"bot-\d+|deleted-[0-9a-f]{24}")
