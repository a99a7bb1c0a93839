import contextlib
import random
from pathlib import Path

import pytest
from langchain_core.runnables import RunnableLambda
from langsmith.utils import get_env_var, tracing_is_enabled

from planexec.errors import Refused
from planexec.llm import ModelError, endpoints, presets, tracing
from planexec.llm.langsmith import tracing_target
from planexec.runs import models
from planexec.runs.models import Choice, Connection
from planexec.settings import Settings
from tests.model_server import Reply

KEY = "sk-only-for-this-test"


def test_in_any_mix_of_settings_a_key_goes_only_to_its_own_address():
    """Nothing is sent here. Each key is spelt as the address that it was set for."""
    rng, used = random.Random(5), 0
    addresses = [f"https://{name}.example/v1" for name in "abc"] + [presets.OPENAI.address]

    def place():
        values = {"LLM_MODEL": "m", "LLM_JUDGE_MODEL": "j", "LLM_BACKUP_MODEL": "b"}
        for prefix in ("OPENAI", "ZHIPU", "DASHSCOPE", "LLM_JUDGE", "LLM_BACKUP"):
            if rng.random() < 0.4:
                values[f"{prefix}_BASE_URL"] = rng.choice(addresses)
            usual = getattr(presets, prefix, None)
            address = usual.address if usual else values.get("OPENAI_BASE_URL", "nowhere")
            if rng.random() < 0.5:
                values[f"{prefix}_API_KEY"] = values.get(f"{prefix}_BASE_URL", address)
        return values

    for _ in range(300):
        with contextlib.suppress(Refused):
            for endpoint in endpoints.in_use(Settings(Path(), place(), place())):
                assert endpoint.key in ("", endpoint.address)
                used += bool(endpoint.key)
    assert used > 300


@pytest.mark.parametrize(
    ("outside", "preset"),
    [
        ({"OPENAI_API_KEY": KEY}, presets.OPENAI),
        ({"ZHIPU_API_KEY": KEY, "OPENAI_API_KEY": "other"}, presets.ZHIPU),
        ({"DASHSCOPE_API_KEY": KEY}, presets.DASHSCOPE),
        (
            {"DASHSCOPE_API_KEY": KEY, "ZHIPU_API_KEY": "other", "LLM_MODEL": "qwen-plus"},
            presets.DASHSCOPE,
        ),
    ],
)
def test_a_providers_own_variable_is_enough(settings_with, outside, preset):
    found = endpoints.main(settings_with(**outside))
    assert (found.address, found.model, found.key) == (preset.address, preset.model, KEY)


def test_zhipu_variables_reach_their_address(serve, connect):
    server = serve("好")
    assert connect(ZHIPU_API_KEY=KEY, ZHIPU_BASE_URL=server.url + "/").text() == "好"
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert server.paths == ["/v1/chat/completions"]


def test_an_azure_address_from_the_portal_is_understood():
    pasted = "https://Acme.openai.azure.com/openai/deployments/d/chat/completions?api-version=1"
    assert endpoints.tidy_address(pasted) == "https://acme.openai.azure.com/openai/v1"


def test_nothing_inherited_reaches_an_address_saved_on_the_page(
    serve, connect, settings_with, monkeypatch, admin_of
):
    server, elsewhere = serve("ok"), serve("no")
    inherited = {
        "OPENAI_API_KEY": KEY,
        "OPENAI_ORG_ID": KEY,
        "OPENAI_CUSTOM_HEADERS": f"Authorization: {KEY}\nX-Token: {KEY}",
        "OPENAI_API_BASE": elsewhere.url,
        "OPENAI_PROXY": elsewhere.url,
        "LANGSMITH_GATEWAY": elsewhere.url,
    }
    for name, value in inherited.items():
        monkeypatch.setenv(name, value)
    models.save_connection(admin_of(settings_with()), Connection({"main": Choice("m", server.url)}))
    assert connect(**inherited).text() == "ok"
    assert KEY not in str(server.headers)
    assert not elsewhere.requests


def test_a_redirect_is_not_followed(serve, connect):
    elsewhere = serve("no")
    server = serve(Reply("", 307, {"Location": f"{elsewhere.url}/chat/completions"}))
    with pytest.raises(ModelError, match="redirects"):
        connect(server, OPENAI_API_KEY=KEY).text()
    assert not elsewhere.requests


def test_a_key_quoted_by_the_provider_is_kept_out_of_errors_and_the_record(serve, connect):
    caller = connect(serve(Reply(f"Bad key {KEY}, or sk-on****test", 401)), OPENAI_API_KEY=KEY)
    with pytest.raises(ModelError) as raised:
        caller.text()
    assert "sk-on" not in repr(raised.value) + caller.calls[0].model_dump_json()


def test_a_saved_key_lasts_only_as_long_as_its_address(serve, connect, settings_with, admin_of):
    first, second, settings = serve("ok"), serve("ok"), settings_with()
    for choice in (Choice("a", first.url, KEY), Choice("b", first.url), Choice("c", second.url)):
        models.save_connection(admin_of(settings), Connection({"main": choice}))
        connect().text()
    assert [headers["authorization"] for headers in first.headers] == [f"Bearer {KEY}"] * 2
    assert KEY not in str(second.headers) + str(settings.reloaded().saved)


def test_a_saved_key_does_not_follow_an_address_from_the_environment(
    serve, connect, settings_with, admin_of
):
    first, second = serve("ok"), serve("ok")
    models.save_connection(
        admin_of(settings_with()), Connection({"main": Choice("a", first.url, KEY)})
    )
    connect(second).text()
    assert KEY not in str(second.headers)


@pytest.mark.parametrize("switch", ["LANGSMITH_TRACING", "LANGCHAIN_TRACING"])
def test_an_inherited_variable_does_not_switch_tracing_on(
    serve, settings_with, monkeypatch, request, switch
):
    inherited = {switch: "true", "LANGSMITH_API_KEY": KEY, "LANGSMITH_ENDPOINT": serve("").url}
    for name, value in inherited.items():
        monkeypatch.setenv(name, value)
    get_env_var.cache_clear()
    request.addfinalizer(get_env_var.cache_clear)
    assert tracing_is_enabled()
    with tracing(settings_with(**inherited)):
        assert not RunnableLambda(lambda _: tracing_is_enabled()).invoke(None)


def test_a_saved_tracing_key_does_not_follow_an_inherited_address():
    saved = {"PLANEXEC_TRACING": "on", "LANGSMITH_API_KEY": KEY}
    settings = Settings(Path(), {"LANGSMITH_ENDPOINT": "https://other.example"}, saved)
    assert tracing_target(settings) == ("https://api.smith.langchain.com", KEY)
