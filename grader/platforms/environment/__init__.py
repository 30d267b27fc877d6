"""The grader's installation on another machine, with the versions that it has on this one."""
