"""The export dialog, and the half of export that draws."""
