"""The `perceptext` command: arguments, progress and exit codes."""
