"""The document: data, algorithm, options, position and view, and how it is changed, shown and saved."""
