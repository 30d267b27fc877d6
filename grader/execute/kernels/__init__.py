"""Our code inside the kernels, one folder for each language. See `grader.execute.kernel`."""
