import pytest

from tests.cli.conftest import cli
from tests.teams.team import Team

__all__ = ["cli"]


@pytest.fixture
def team(helped):
    return Team(helped)
