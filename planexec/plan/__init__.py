"""Plans, edits, diffs and step keys. Pure: no I/O and no framework."""
