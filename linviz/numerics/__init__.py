"""Numerical tools that know nothing of any rule."""
