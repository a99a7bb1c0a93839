import pytest

from tests.teams.team import Team


@pytest.fixture
def team(helped):
    return Team(helped)
