"""What a step means, as plain data: words, formulas and hints for the plot."""
