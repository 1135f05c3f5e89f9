"""Make a decision on a person's papers, or undo one."""
