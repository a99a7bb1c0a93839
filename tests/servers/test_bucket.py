import io
from contextlib import closing

import pyarrow as pa
import pytest
import s3fs
from moto.server import ThreadedMotoServer

from planexec.errors import Refused, StorageError
from planexec.settings import Settings
from planexec.store import Outage, bucket, open_store
from planexec.store.artifacts import Artifacts
from tests.harness import Analyst, environment, step
from tests.servers.postgres import free_port

TABLE = pa.table({"n": [1, 2]})


@pytest.fixture(scope="module")
def endpoint():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("NO_PROXY", "127.0.0.1")
        server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        server.start()
        yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        server.stop()


@pytest.fixture
def remote(endpoint):
    """The bucket, as someone with its keys sees it."""
    s3 = s3fs.S3FileSystem(key="k", secret="s", endpoint_url=endpoint, use_listings_cache=False)
    s3.mkdir("team")
    yield s3
    s3.rm("team", recursive=True)


@pytest.fixture
def variables(endpoint, remote):
    keys = {"AWS_ACCESS_KEY_ID": "k", "AWS_SECRET_ACCESS_KEY": "s", "AWS_REGION": "us-east-1"}
    return keys | {"AWS_ENDPOINT_URL": endpoint, "PLANEXEC_ARTIFACTS": "s3://team/work"}


@pytest.fixture
def machines(variables, tmp_path):
    return [Artifacts(Settings(tmp_path / name, variables, {})) for name in "ab"]


def test_a_run_begun_on_one_machine_ends_on_another(variables, postgres, tmp_path):
    variables |= postgres.database()
    with closing(Analyst(tmp_path, environment(tmp_path / "a", **variables))) as ann:
        ann.start([step("total", "SELECT sum(net_sales) AS v FROM sales", ["sales"])])
    with closing(Analyst(tmp_path, environment(tmp_path / "b", **variables))) as bo:
        bo.run = ann.run
        assert (bo.answer("approve"), bo.value("total")) == ("done", 240)


def test_an_object_that_is_altered_or_removed_is_seen_so_despite_the_cache(machines, remote):
    here, there = machines
    name, content = here.put_file(io.BytesIO(b"signed")), here.put_table(TABLE)
    assert there.file(name).read_bytes() == b"signed"
    assert there.rows(content, 5) == TABLE

    remote.pipe(f"team/work/files/{name}", b"forged")
    assert here.file(name).read_bytes() == there.file(name).read_bytes() == b"forged"
    here.remove_file(name)
    here.remove_table(content)
    assert not there.file(name).exists() and not there.table(content).exists()
    assert not [path for machine in machines for path in machine.shelf.root.glob("*/*")]


def test_copies_that_go_unused_are_dropped_and_fetched_again(machines, monkeypatch):
    here = machines[0]
    copy = here.table(content := here.put_table(TABLE))
    with monkeypatch.context() as patch:
        patch.setattr(bucket, "KEPT_SECONDS", -1)
        patch.setattr(bucket, "TIDY_SECONDS", -1)
        here.shelf.tidy()
    assert not copy.exists()
    assert here.rows(content, 5) == TABLE


def test_only_a_store_that_is_out_of_reach_counts_as_an_outage(variables, tmp_path, monkeypatch):
    monkeypatch.setattr(s3fs.S3FileSystem, "retries", 1)

    def put(**changes):
        Artifacts(Settings(tmp_path, variables | changes, {})).put_table(TABLE)

    with pytest.raises(Outage):
        put(AWS_ENDPOINT_URL=f"http://127.0.0.1:{free_port()}")
    with pytest.raises(StorageError, match="Check PLANEXEC_ARTIFACTS"):
        put(PLANEXEC_ARTIFACTS="s3://missing")


@pytest.mark.parametrize("address", ["not/mounted", "ftp://127.0.0.1/x", "s3://k:hunter2@team"])
def test_an_address_that_cannot_hold_files_is_refused(tmp_path, address):
    with pytest.raises(Refused, match="PLANEXEC_ARTIFACTS") as caught:
        open_store(Settings(tmp_path, {"PLANEXEC_ARTIFACTS": address}, {}))
    assert "hunter2" not in str(caught.value)
