"""The HTTP routes. They reach rooms through the same dispatcher as sockets, and hold no rule."""
