import json
import threading
from typing import Annotated

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, BeforeValidator

from planexec.errors import Refused
from planexec.llm import Call, ModelError
from planexec.llm.replies import parse, without_reasoning
from tests.model_server import Reply


class Verdict(BaseModel):
    reason: str
    passed: bool


GOOD = {"reason": "Totals agree", "passed": True}
TEXT = json.dumps(GOOD)
tricky_text = st.lists(
    st.sampled_from(
        ["{", "}", '"', "\\", "```", "\n", "<think>", "</think>\n\n", "合计", " ", "a:"]
    )
).map("".join)


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{TEXT}\n```",
        f"Here is {{{{ totals }}}} as asked:\n{TEXT}\nAnything else?",
        f'<think>Perhaps {{"reason": "no", "passed": false}}</think>\n{TEXT}',
        f'Perhaps {{"reason": "no", "passed": false}}\n</think>\n\n{TEXT}',
        Reply(GOOD, reasoning='{"reason": "no", "passed": false}'),
        Reply(GOOD, stream=False),
    ],
)
def test_a_wrapped_answer_is_read_without_a_second_call(serve, connect, reply):
    caller = connect(serve(reply))
    assert caller.structured(Verdict) == Verdict(**GOOD)
    assert [call.error for call in caller.calls] == [None]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "It passed.",
        {"reason": "x", "passed": "yes"},
        {"reason": "x"},
        TEXT[:-1],
        f'{{"verdicts": [{TEXT}, ',
        f"{{verdicts: [{TEXT}, ",
        f'{TEXT} or {{"reason": "no", "passed": false}}',
        '{"reason": "x", "passed": false, "passed": true}',
        f"<think>{TEXT}",
        Reply(TEXT, finish_reason="length"),
    ],
)
def test_a_doubtful_answer_is_never_accepted(serve, connect, reply):
    server = serve(reply)
    caller = connect(server)
    with pytest.raises(ModelError, match="stronger model") as raised:
        caller.structured(Verdict)
    assert raised.value.kind == "malformed"
    assert 2 <= len(caller.calls) == len(server.requests) <= 3
    assert all(call.error for call in caller.calls)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(tricky_text, st.sampled_from(["%s", "```json\n%s\n```", "<think>{</think>%s", "So: %s."]))
def test_any_text_inside_an_answer_survives_and_no_prefix_of_it_passes(reason, wrapping):
    verdict = Verdict(reason=reason, passed=True)
    whole = verdict.model_dump_json()
    assert parse(without_reasoning(wrapping % whole), Verdict) == verdict
    for end in range(len(whole)):
        with pytest.raises(ValueError):
            parse(whole[:end], Verdict)


def test_a_repair_shows_the_model_its_reply_and_the_error(serve, connect):
    def validate(verdict):
        if not verdict.reason:
            raise Refused("Give a reason.")

    server = serve({"reason": "x"}, {"reason": "", "passed": True}, GOOD)
    caller = connect(server, LLM_PRICES="other=9/9, main=2/10")
    assert caller.structured(Verdict, validate=validate).reason == "Totals agree"
    _, second, third = (request["messages"] for request in server.requests)
    assert second[-2]["content"] == '{"reason": "x"}'
    assert "passed: Field required" in second[-1]["content"]
    assert "Give a reason." in third[-1]["content"]
    assert [call.messages for call in caller.calls] == [r["messages"] for r in server.requests]
    last = caller.calls[-1]
    assert (last.output_tokens, last.estimated) == (11, False)
    assert last.cost == pytest.approx((last.input_tokens * 2 + 11 * 10) / 1e6)
    assert Call.model_validate_json(last.model_dump_json()) == last


def test_the_schema_goes_out_in_its_own_order(serve, connect):
    server = serve(GOOD)
    connect(server).structured(Verdict)
    (request,) = server.requests
    schema = request["response_format"]["json_schema"]["schema"]
    assert list(schema["properties"]) == ["reason", "passed"]
    assert (request["temperature"], request["max_tokens"]) == (0, 100)


def test_cut_off_text_is_asked_for_again_with_more_room(serve, connect):
    server = serve(Reply("DELETE", finish_reason="length"), "SELECT 1")
    assert connect(server).text() == "SELECT 1"
    assert [request["max_tokens"] for request in server.requests] == [100, 200]


def test_a_stream_that_breaks_off_is_not_taken_for_the_answer(serve, connect):
    caller = connect(serve(Reply("Revenue was 1", finish_reason=None), "Revenue was 12"))
    assert caller.text() == "Revenue was 12"
    assert (caller.calls[0].reply, caller.calls[0].estimated) == ("Revenue was 1", True)


@pytest.mark.parametrize("reasoning", ["", "Let me see."])
def test_a_ramble_is_ended_even_if_the_server_lets_it_run(serve, connect, reasoning):
    caller = connect(serve(Reply("and " * 50_000, chunk_delay=0.002, reasoning=reasoning)))
    with pytest.raises(ModelError, match="too long"):
        caller.text(max_tokens=10)
    assert all(len(call.reply) < 50_000 for call in caller.calls)


@pytest.mark.parametrize(
    "starved",
    [
        Reply("", finish_reason="length"),
        Reply("Half an", reasoning="Hmm. " * 70, finish_reason="length"),
        Reply("<think>" + "Hmm. " * 70, finish_reason="length"),
    ],
)
def test_a_reasoning_model_is_given_room_and_that_is_remembered(serve, connect, starved):
    server = serve(lambda body: "Done" if body["max_tokens"] > 5000 else starved)
    assert [connect(server).text(), connect(server).text()] == ["Done", "Done"]
    assert len(server.requests) == 3


def test_text_is_shown_as_it_arrives_without_reasoning(serve, connect):
    answer = "North sold most, by a wide margin, in every quarter."
    server = serve(Reply(f"<think>secret</think>{answer}", chunk_delay=0.02, chunk_size=4))
    seen, threads = [], set()

    def on_text(text):
        seen.append(text)
        threads.add(threading.current_thread())

    assert connect(server).text(on_text=on_text) == seen[-1] == answer
    assert seen[0] != answer
    assert all(answer.startswith(text) for text in seen)
    assert threads == {threading.current_thread()}


def test_a_reply_that_cannot_be_recorded_is_not_used(serve, connect):
    def record(_):
        raise ValueError("disk full")

    server = serve(GOOD)
    with pytest.raises(ValueError, match="disk full"):
        connect(server).structured(Verdict, record=record)
    assert len(server.requests) == 1


def test_an_array_fits_a_tuple_that_a_validator_has_prepared():
    class Axes(BaseModel):
        y: Annotated[tuple[int, ...], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]

    assert parse('{"y": 1}', Axes).y == (1,)
    with pytest.raises(ValueError, match="valid integer"):
        parse('{"y": ["one"]}', Axes)
