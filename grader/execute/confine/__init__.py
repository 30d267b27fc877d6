"""What a kernel may touch on Linux: Landlock for files, seccomp for the rest."""
