"""Reports: references filled in from results, and every figure traced to its source.

Nothing is imported here: printing a stored report must not load what makes one.
"""
