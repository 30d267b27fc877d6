"""The error that users are meant to read."""


class GraderError(Exception):
    """Bad input or set-up. Its text names the file, the cause and the next step.

    The command line prints it without a traceback and exits with status 2.
    """
