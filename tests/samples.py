def sample(generator):
    """Its points, and their class codes."""
    data = generator.make()
    return data.X.copy(), data.codes.astype(int)
