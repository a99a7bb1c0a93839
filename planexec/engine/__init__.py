"""The graphs, the scheduler and the worker.

Nothing is imported here: reading a run's progress must not load LangGraph.
"""
