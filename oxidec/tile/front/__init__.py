"""From the source of a tile kernel to the point where it is one checked function of tile ops."""
