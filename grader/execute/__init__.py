"""Running a notebook: a `Job` goes into a `Runner`, and a `Run` comes out."""
