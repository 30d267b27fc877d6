"""Small plots, reduced with NumPy and drawn as inline SVG. Their colours are left to CSS."""
