import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from starlette.responses import Response
from starlette.testclient import TestClient

from planexec import runs
from planexec.errors import Refused
from planexec.runs import access, handing_over, people, sign_in, verifying
from planexec.settings import Settings
from planexec.ui import signing_in
from planexec.ui.door import Door
from tests.harness import Analyst, environment
from tests.teams.team import TOTAL, Team, claims

OIDC = {
    "PLANEXEC_OIDC_ISSUER": "https://id.example.com",
    "PLANEXEC_OIDC_CLIENT_ID": "planexec",
    "PLANEXEC_OIDC_CLIENT_SECRET": "only-for-tests",
    "PLANEXEC_PUBLIC_URL": "https://Plans.example.com:443/",
}


def test_a_name_is_kept_for_good_and_cannot_be_claimed(team):
    def name(sub, **told):
        return people.signed_in(team.host.who.workspace, claims(sub, **told)).name

    assert name("ann", email="married@example.com", name="Ann Other") == "Ann <ann@example.com>"
    pretenders = [
        name("a", name="Ann", email="ann@example.com", email_verified=False),
        name("b", name="Ann", email="ANN@example.com"),
        name("c", name="Ann <ann@example.com>", email_verified="false"),
        name("ann", iss="https://other.example.com"),
        name("d", name="planexec", email=None),
    ]
    assert len(set(pretenders)) == 5
    assert all(n.count("<") == 1 and "<id-" in n and "@" not in n for n in pretenders)


def test_the_first_admin_is_named_in_the_settings_once(tmp_path):
    variables = environment(tmp_path, PLANEXEC_ADMIN="Ann@example.com")
    with closing(Analyst(tmp_path, variables)) as host:

        def arrive(sub, **told):
            who = people.signed_in(host.who.workspace, claims(sub, **told))
            people.claim_first_admin(who)
            return who

        assert not access.roles(arrive("eve", email="ann@example.com", email_verified=False))
        ann = arrive("ann")
        assert access.roles(ann) == {"admin"}
        with pytest.raises(Refused, match="no admin"):
            people.change_roles(ann, ann.name, take=["admin"])
        people.change_roles(ann, arrive("bob").name, ["admin"])
        people.change_roles(ann, ann.name, take=["admin"])
        assert not access.roles(arrive("ann"))


def test_a_role_is_gone_at_the_next_request_and_the_change_is_logged(team):
    team.ann.start([TOTAL])
    team.require(plans=True)
    people.change_roles(team.adm.who, "ann@example.com", take=["analyst", "approver"])
    with pytest.raises(Refused, match="no run"):
        runs.view(team.ann.who, team.ann.run)
    logged = [(change.actor, change.text) for change in people.changes(team.aud.who)[:3]]
    assert (team.adm.name, f"took the analyst role from {team.ann.name}") in logged
    assert (team.adm.name, "required a second person to approve plans") in logged


def test_a_policy_needs_someone_who_could_be_second(analyst):
    with pytest.raises(Refused, match="approver first"):
        people.set_policy(analyst.who, plans=True)


def test_runs_of_the_last_release_stay_their_owners_until_handed_over(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "store" / "home-0001.zip") as archive:
        archive.extractall(tmp_path)
    with closing(Analyst(tmp_path, environment(tmp_path))) as host:
        ann = (team := Team(host)).ann
        (owner,) = {run.owner for run in runs.history(host.who)}
        assert not runs.history(ann.who)
        with pytest.raises(Refused, match="command line"):
            handing_over.hand_over(team.adm.who, owner, team.adm.name)
        assert handing_over.hand_over(host.who, owner, "ann@example.com") == 3
        for run in runs.history(ann.who):
            (source,) = runs.view(ann.who, run.id).progress.sources.values()
            assert runs.table_rows(ann.who, source.content, 1).num_rows == 1
            assert verifying.verify(ann.who, run.id).ok


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"PLANEXEC_OIDC_CLIENT_ID": ""}, "also needs PLANEXEC_OIDC_CLIENT_ID"),
        ({"PLANEXEC_PUBLIC_URL": "http://plans.example.com"}, "https"),
        ({"PLANEXEC_PUBLIC_URL": "https://example.com/plans"}, "path"),
        ({"PLANEXEC_OIDC_ISSUER": "id.example.com"}, "https"),
    ],
)
def test_half_set_or_unsafe_sign_in_is_refused(tmp_path, change, problem):
    with pytest.raises(Refused, match=problem):
        sign_in.configured(Settings(tmp_path, OIDC | change, {}))


def test_the_cookie_secret_outlasts_a_restart_but_not_a_change_of_provider(analyst, tmp_path):
    def secret(**change):
        how = sign_in.configured(Settings(tmp_path, OIDC | change, {}))
        assert how.origin == "https://plans.example.com"
        return sign_in.cookie_secret(analyst.who.workspace, how)

    first = secret()
    analyst.restart()
    assert first == secret() != secret(PLANEXEC_OIDC_ISSUER="https://other.example.com")


@pytest.fixture
def over_https(tmp_path, monkeypatch):
    monkeypatch.setattr(
        signing_in, "settings", lambda: sign_in.configured(Settings(tmp_path, OIDC, {}))
    )


def test_a_sign_in_ends_after_half_a_day(analyst, over_https):
    def person(hours):
        told = claims("ann", is_logged_in=True, iat=time.time() - hours * 3600)
        return signing_in.person_with(analyst.who.workspace, told)

    assert person(11) and not person(13)


def test_behind_a_proxy_cookies_are_secure_and_only_probes_need_no_public_address(over_https):
    door = Door(Response(headers={"Set-Cookie": "a=b"}), lambda: None)
    public, direct = (TestClient(door, f"https://{h}") for h in ("plans.example.com", "127.0.0.1"))
    assert public.get("/").headers["set-cookie"].endswith("Secure")
    assert public.put("/_stcore/upload_file/a/b").status_code == 404
    assert [direct.get(path).status_code for path in ("/", "/health")] == [403, 200]


def test_without_sign_in_nothing_is_served_at_an_outside_address(monkeypatch):
    monkeypatch.setattr(signing_in, "settings", lambda: None)
    door = Door(Response(), lambda: None)
    # No socket is opened: the client only tells the app where it was reached.
    for address, status in (("127.0.0.1", 200), ("192.0.2.1", 403)):
        client = TestClient(door, f"http://{address}")
        assert client.get("/", headers={"Host": "localhost"}).status_code == status
