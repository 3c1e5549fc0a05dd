"""Bans, mutes, players' reports, and the record of what the admin did."""
