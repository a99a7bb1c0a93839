from tests.browser.conftest import browser, server, visit
from tests.cli.conftest import cli

__all__ = ["browser", "cli", "server", "visit"]
