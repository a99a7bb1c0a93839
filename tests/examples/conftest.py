import pytest

from examples.sample_web import SampleWeb
from tests.harness import Analyst, environment


@pytest.fixture
def web():
    with SampleWeb() as server:
        yield server


@pytest.fixture
def online(tmp_path, model, web):
    """With a model and the sample web."""
    made = Analyst(tmp_path, environment(tmp_path / "home", model.url, **web.variables))
    yield made
    made.close()
