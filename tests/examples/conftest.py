import pytest

from examples.sample_web import SampleWeb


@pytest.fixture
def web():
    with SampleWeb() as server:
        yield server
