"""Each provider's documented quirks, played by a loopback server."""

import pytest
from pydantic import BaseModel

from planexec.llm import ModelError, presets
from planexec.llm.endpoints import Endpoint, tidy_address
from planexec.llm.quirks import Quirks, Request
from tests.model_server import Reply


class Answer(BaseModel):
    total: int


GOOD = {"total": 3}


def error(status, message, code=None):
    return Reply({"error": {"message": message, "code": code}}, status)


def format_of(body):
    return body.get("response_format", {}).get("type")


def openai(body):
    if "max_tokens" in body:
        return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    if "temperature" in body:
        return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    if body.get("stream"):
        return error(400, "Your organization must be verified to stream this model.")
    return GOOD if body["max_completion_tokens"] > 5000 else Reply("", finish_reason="length")


def azure(body):
    if "stream_options" in body:
        return error(400, "Unrecognized request argument supplied: stream_options")
    if format_of(body) == "json_schema":
        return error(400, "'response_format' of type 'json_schema' is not supported by this model")
    return GOOD


def zhipu(body):
    if format_of(body) == "json_schema":
        return error(400, "API 调用参数有误，请检查文档。", "1210")
    return Reply('```json\n{"total": 3}\n```', reasoning="先想一想。")


def dashscope(body):
    if not body.get("stream"):
        return error(400, "This model only support stream mode, please enable the stream parameter")
    if body["max_tokens"] > 8192:
        return error(400, "Range of max_tokens should be [1, 8192]")
    if format_of(body):
        return error(400, "Json mode response is not supported when enable_thinking is true")
    return Reply(GOOD, reasoning="Adding up.")


def deepseek(body):
    if format_of(body) == "json_schema":
        return error(400, "This response_format type is unavailable now")
    return Reply(GOOD, reasoning="Adding up.")


def ollama(body):
    return '<think>\n\n</think>\n\n{"total": 3}' if "max_tokens" in body else "and so on"


def vllm(body):
    if body["max_tokens"] > 4000:
        message = "This model's maximum context length is 4096 tokens. However, you requested more."
        return Reply({"object": "error", "message": message, "code": 400}, 400)
    return GOOD


@pytest.mark.parametrize(
    ("script", "model"),
    [
        (openai, "a-deployment"),
        (azure, "a-deployment"),
        (zhipu, presets.ZHIPU.model),
        (dashscope, "qwq-plus"),
        (deepseek, presets.DEEPSEEK.model),
        (ollama, "qwen3:4b"),
    ],
)
def test_a_provider_is_learnt_once_for_every_client(serve, connect, script, model):
    server = serve(script)
    first = connect(server, LLM_MODEL=model)
    assert first.structured(Answer).total == 3
    assert len(first.calls) == len(server.requests)
    first.structured(Answer)
    later = connect(server, LLM_MODEL=model)
    assert later.structured(Answer).total == 3
    assert len(later.calls) == 1


def test_room_for_reasoning_yields_to_a_small_context_for_that_request_only(serve, connect):
    server = serve(vllm)
    caller = connect(server, LLM_MODEL="qwq-32b")
    assert caller.structured(Answer).total == 3
    server.script = lambda _: GOOD
    caller.structured(Answer)
    assert server.requests[-1]["max_tokens"] == server.requests[0]["max_tokens"]


@pytest.mark.filterwarnings("ignore:Invalid schema")
def test_one_unusable_schema_does_not_switch_off_the_others(serve, connect):
    def script(body):
        return error(400, "Invalid schema for response_format") if "$ref" in str(body) else GOOD

    server = serve(script)
    connect(server).structured(Answer, json_schema={"$ref": "#"})
    connect(server).structured(Answer)
    assert list(map(format_of, server.requests)) == ["json_schema", "json_object", "json_schema"]


@pytest.mark.parametrize(
    ("preset", "fields", "response_format"),
    [
        (presets.OPENAI, {"max_completion_tokens"}, "json_schema"),
        (presets.ZHIPU, {"max_tokens", "temperature"}, "json_object"),
        (presets.DASHSCOPE, {"max_tokens", "temperature"}, "json_schema"),
        (presets.DEEPSEEK, {"max_tokens", "temperature"}, "json_object"),
        (presets.OLLAMA, {"max_tokens", "temperature"}, "json_schema"),
    ],
)
def test_a_preset_starts_with_the_documented_wording(preset, fields, response_format):
    assert tidy_address(preset.address) == preset.address
    request = Request([{"role": "user", "content": "In JSON"}], 10, 0, {})
    body = Quirks.expected(Endpoint(preset.address, preset.model)).fields(request)
    assert set(body) == fields | {"stream_options", "response_format"}
    assert format_of(body) == response_format


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (error(401, "Incorrect API key provided"), "refused", "did not accept the key"),
        (error(402, "Insufficient Balance"), "refused", "no balance"),
        (error(429, "You exceeded your quota", "insufficient_quota"), "refused", "no balance"),
        (error(429, "您的账户已欠费，请充值后重试。", "1113"), "refused", "no balance"),
        (error(400, "Access denied", "Arrearage"), "refused", "no balance"),
        (error(404, "model 'main' not found"), "refused", "has no model 'main'"),
        (error(400, "模型不存在，请检查模型代码。", "1211"), "refused", "has no model"),
        (error(404, "It does not exist.", "DeploymentNotFound"), "refused", "has no model"),
        (error(404, "<html>Not Found</html>"), "refused", "ends in /v1"),
        (error(400, "Filtered", "content_filter"), "refused", "content filter"),
        (Reply("Half", finish_reason="sensitive"), "refused", "content filter"),
        (error(400, "Too many", "context_length_exceeded"), "too_long", "larger context"),
        (error(400, "Range of input length should be [1, 30720]"), "too_long", "too long"),
        (error(400, "request exceeds the available context size"), "too_long", "too long"),
        (error(400, "Prompt 超长", "1261"), "too_long", "too long"),
    ],
)
def test_a_lasting_fault_is_named_and_not_retried(serve, connect, reply, kind, words):
    server = serve(reply)
    caller = connect(server, OPENAI_API_KEY="sk-a-test-key")
    with pytest.raises(ModelError, match=words) as raised:
        caller.structured(Answer)
    assert raised.value.kind == kind
    assert len(server.requests) == 1
    assert [call.error for call in caller.calls] == [str(raised.value)]


@pytest.mark.parametrize(
    "reply",
    [
        error(429, "Allocated quota exceeded, see error-code#token-limit", "insufficient_quota"),
        error(429, "并发数过高", "1302"),
        error(503, "Loading model"),
        error(502, "<html>Bad gateway</html>"),
        Reply("Half", finish_reason="insufficient_system_resource"),
    ],
)
def test_a_passing_fault_is_waited_out(serve, connect, reply):
    assert connect(serve(reply, reply, GOOD)).structured(Answer).total == 3


def test_an_answer_to_a_silently_cut_prompt_is_refused(serve, connect):
    long = [{"role": "user", "content": "region,revenue\n" * 2000}]
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH") as raised:
        connect(serve(Reply("42", prompt_tokens=2050))).text(messages=long)
    assert raised.value.kind == "too_long"
    fits = [{"role": "user", "content": "word" * 4096}]
    assert connect(serve("42")).text(messages=fits) == "42"
