"""The same Bluff on Cardhall, Colyseus and boardgame.io, under the same load."""
