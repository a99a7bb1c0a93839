"""Where evidence comes from: documents, the web and tools.

Nothing is imported here, because each source has slow libraries of its own.
"""
