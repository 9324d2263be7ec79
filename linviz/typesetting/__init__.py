"""Mathematics as a tree, read from the narrators' plain text or from a caption's TeX. `ui.drawing.maths` paints it."""
