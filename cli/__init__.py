"""The `kbqa` command."""
