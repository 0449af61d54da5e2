"""The parts of make_island.py."""
