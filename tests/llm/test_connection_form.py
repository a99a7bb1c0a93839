import pytest
from streamlit.testing.v1 import AppTest

from tests.model_server import Reply

KEY = "sk-only-for-this-test"


def page(who):
    from planexec.ui.models import connection_form

    connection_form(who)


@pytest.fixture
def open_form(settings_with, admin_of):
    def run(**outside):
        return AppTest.from_function(
            page, args=(admin_of(settings_with(**outside)),), default_timeout=30
        ).run()

    return run


def field(app, label):
    return next(box for box in app.text_input if box.label == label)


def fill(app, address, model="m", key=KEY):
    for label, value in {"Address": address, "Model": model, "Key": key}.items():
        field(app, label).set_value(value)


def test_a_connection_is_tested_before_saving_and_its_key_is_never_shown(
    open_form, serve, connect, settings_with
):
    server, app = serve(Reply("No", 401), "OK"), open_form()
    fill(app, server.url)
    assert "did not accept the key" in app.button("model-test").click().run().error[0].value
    assert "answered" in app.button("model-test").click().run().success[0].value
    assert not settings_with().saved
    app.button("model-save").click().run()
    for shown in (app, open_form()):
        assert not any(KEY in box.value + str(box.proto) for box in shown.text_input)
        assert "A key is saved" in field(shown, "Key").placeholder
    assert connect().text() == "OK"
    assert server.headers[-1]["authorization"] == f"Bearer {KEY}"
    app.button("model-forget").click().run()
    assert not settings_with().saved


def test_a_refused_save_keeps_what_was_typed(open_form, settings_with):
    app = open_form()
    fill(app, "my server")
    assert "not a web address" in app.button("model-save").click().run().error[0].value
    assert (field(app, "Address").value, field(app, "Key").value) == ("my server", KEY)
    assert not settings_with().saved


def test_picking_a_provider_fills_its_address_and_drops_the_typed_key(open_form):
    app = open_form()
    field(app, "Key").set_value(KEY).run()
    app.selectbox[0].select("DeepSeek").run()
    assert field(app, "Address").value == "https://api.deepseek.com"
    assert field(app, "Key").value == ""


def test_the_form_says_what_the_environment_overrides(open_form, serve):
    app = open_form(OPENAI_BASE_URL=serve("OK").url, LLM_MODEL="fixed", OPENAI_API_KEY=KEY)
    assert field(app, "Address").disabled and field(app, "Model").disabled
    assert "overrides this page" in app.info[0].value
    assert "environment" in field(app, "Key").placeholder


def test_the_offer_states_the_size_before_any_download(open_form, tmp_path):
    assert open_form().button("local-start").label == "Download (2.5 GB) and start"
    assert not (tmp_path / "models").exists()
