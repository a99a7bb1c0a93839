import pytest

from tests.cli.conftest import cli
from tests.harness import step

__all__ = ["cli"]


@pytest.fixture
def total():
    return step("total", "SELECT sum(net_sales) AS net FROM sales", ["sales"], title="Net total")


@pytest.fixture
def failing(total):
    """Stops at a failed check."""
    return total | {"checks": ["SELECT net > 1000 FROM result"]}
