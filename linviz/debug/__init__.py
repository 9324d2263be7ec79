"""Debugging a run: breakpoints, forks, sweeps, and the user's own rules."""
