"""Code that runs in the warm process and its children. It imports nothing from the product."""
