"""How much is read of what students hand in, and the refusal of the rest."""

from grader.notebook.limits import MB

MAX_FILE_BYTES = 100 * MB
"""One file, stored outputs included."""
MAX_HELPER_BYTES = 100 * MB
"""All the helper files of one submission."""
MAX_HELPER_FILES = 1_000
MAX_STUDENT_BYTES = 300 * MB
"""The notebooks and inner archives that are opened for one student, once expanded."""
MAX_STUDENT_FILES = 10_000
MAX_FOLDER_DEPTH = 20
MAX_ARCHIVE_DEPTH = 5
MAX_ARCHIVE_ENTRIES = 200_000
MAX_EXPANSION = 100
MAX_SWOLLEN_BYTES = 1_000 * MB
"""In one class, the zipped files that expand more than `MAX_EXPANSION` times."""
