"""Regions: what a body's types demand of its lifetimes, and the least values that satisfy that."""
