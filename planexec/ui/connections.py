"""Settings for web search and tools."""


def show_connections() -> None:
    pass
