"""Cardhall's wire protocol: the messages that every game shares, and their encodings."""

VERSION = 1
