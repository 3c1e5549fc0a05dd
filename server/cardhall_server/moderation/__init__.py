"""Bans, mutes, players' reports, and the log of what the admin did."""
