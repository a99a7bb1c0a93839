"""The web app against an OpenID provider on loopback."""

import pytest
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect

from planexec.plan.hashing import digest
from planexec.runs import people
from tests.browser.conftest import browser  # noqa: F401
from tests.browser.driving import PATIENCE_MS, button, choose, field, go, part, shows
from tests.harness import Server
from tests.teams.team import claims


@pytest.fixture
def server(planexec):
    told = ("name", "email", "email_verified")
    names = ("ann", "bob", "cat")
    users = [User(sub=name, claims={key: claims(name)[key] for key in told}) for name in names]
    with run_server_in_thread(user_claims=users) as provider:
        server = Server(planexec)
        planexec.variables |= {
            "PLANEXEC_OIDC_ISSUER": f"http://localhost:{provider.server_port}",
            "PLANEXEC_OIDC_CLIENT_ID": "planexec",
            "PLANEXEC_OIDC_CLIENT_SECRET": "only-for-tests",
            "PLANEXEC_PUBLIC_URL": server.url,
            "PLANEXEC_ADMIN": "ann@example.com",
        }
        with server:
            yield server
    for log in (server.log, planexec.folder / "home" / "planexec.log"):
        assert "Traceback" not in log.read_text()


@pytest.fixture
def sign_in(browser, server):  # noqa: F811
    contexts = []

    def as_user(name, address=server.url):
        contexts.append(context := browser.new_context(viewport={"width": 1360, "height": 900}))
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(address)
        button(page, "Sign in").click()
        page.get_by_role("button", name=name, exact=True).first.click()
        return page

    yield as_user
    for context in contexts:
        context.close()


def test_one_submits_a_second_approves_and_a_third_cannot_reach_the_run(sign_in, server, analyst):
    ann, bob = sign_in("ann"), sign_in("bob")
    shows(bob, "You have no role yet")
    ann.locator("[class*=st-key-role-Bob][class*=approver] label").click()
    shows(bob, "Nothing is waiting for you")
    bob.close()
    ann.get_by_text("Require a second person to approve plans").click()
    ann.locator("[class*=st-key-role-Ann][class*=analyst] label").click()
    go(ann, "New run")
    ann.get_by_role("button", name="Which region").first.click()
    shows(ann, "A second person must approve this plan")
    expect(button(ann, "Approve and run")).to_have_count(0)
    choose(ann, "Reviewer", "Bob")
    button(ann, "Ask to review").click()
    shows(ann, "It waits for Bob")

    bob = sign_in("bob", address := ann.url)
    field(bob, "Comment on this step").fill("The sums look right.")
    button(bob, "Comment").click()
    shows(part(ann, "cards"), "The sums look right.")
    ann.close()
    expect(button(bob, "Edit")).to_have_count(0)
    button(bob, "Approve and run").click()
    shows(bob, "Select an underlined figure")

    cat = sign_in("cat")
    shows(cat, "You have no role yet")
    people.change_roles(analyst.who, "cat@example.com", ["analyst", "approver"])
    button(bob, "Export").click()
    with bob.expect_download() as download:
        part(bob, "export-zip").get_by_role("button").click()
    file = download.value.url
    assert (bob.request.get(file).status, cat.request.get(file).status) == (200, 404)
    poll = f"{server.url}/changes/run?of={address.split('id=')[1]}&in_use&drawn={digest(None)}"
    assert (bob.request.get(poll).status, cat.request.get(poll).status) == (205, 204)
    for header in ({"Host": "localhost"}, {"Origin": "http://localhost"}):
        assert bob.request.get(server.url, headers=header).status == 403

    bob.goto("about:blank")
    cat.goto("about:blank")
    server.restart()
    cat.goto(address)
    shows(cat, "There is no run")
    button(cat, "Account").click()
    button(cat, "Sign out").click()
    cat.get_by_role("button", name="End session").click()
    expect(button(cat, "Sign in")).to_be_visible()
    assert cat.request.get(file).status == 404


def test_without_sign_in_the_server_stays_on_loopback_and_off_a_teams_home(team, planexec):
    port = Server(planexec).port
    for options, why in ((["--host", "127.0.0.2"], "127.0.0.1 only"), ([], "People sign in")):
        status, _, said = planexec("--port", port, *options)
        assert status == 2 and why in said
