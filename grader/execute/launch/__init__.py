"""Starting kernels, and leaving nothing of them behind."""
