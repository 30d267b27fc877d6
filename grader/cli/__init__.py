"""The command line. Each command imports its machinery when it runs, to keep `--help` quick."""
