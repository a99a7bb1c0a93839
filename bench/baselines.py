"""What planexec is compared with. Each runs confined, with a time limit, on Linux.

The child process can read only Python's libraries and a copy of the question's files, and has no
network. Its model calls go through a pipe to the parent.
"""

import contextlib
import errno
import io
import json
import multiprocessing
import os
import re
import shutil
import tempfile
import time
import traceback

from openai import APIError, OpenAI

from bench.questions import Outcome
from planexec.sandbox.inside.readable import readable

MAX_TOKENS = 1024
AGENT_STEPS = 6
LIBRARIES = ["pandas.*", "numpy.*", "scipy.*", "sklearn.*", "statsmodels.*"]


def single_prompt(question, names, complete):
    """One prompt for pandas code, and one retry with the error."""
    import pandas as pd

    frame = pd.read_csv(names[0])
    request = (
        f"A pandas DataFrame `df` is already loaded. Its columns are {list(frame.columns)}.\n"
        f"{question.task}\n"
        "Write Python code that uses `df` and prints the answer. Do not load or create any data."
    )
    messages = [{"role": "user", "content": request}]
    for _ in range(2):
        reply = complete(messages, None)
        block = re.search(r"```\w*\n(.*?)```", reply, re.DOTALL)
        try:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(block[1] if block else reply, {"df": frame.copy(), "pd": pd})
            return printed.getvalue()
        except Exception as error:
            problem = traceback.format_exception_only(error)[-1]
        messages += [
            {"role": "assistant", "content": reply},
            {"role": "user", "content": f"That failed: {problem}Write the code again."},
        ]
    raise RuntimeError(problem)


def code_agent(question, names, complete):
    """smolagents' CodeAgent, with its own prompts and interpreter."""
    from smolagents import ChatMessage, CodeAgent, Model

    class Piped(Model):
        def generate(self, messages, stop_sequences=None, **_):
            body = self._prepare_completion_kwargs(messages, stop_sequences)
            return ChatMessage("assistant", complete(body["messages"], stop_sequences))

    agent = CodeAgent(
        [],
        Piped(flatten_messages_as_text=True, model_id="piped"),
        additional_authorized_imports=LIBRARIES,
        max_steps=AGENT_STEPS,
        verbosity_level=-1,
    )
    return str(agent.run(f"{question.task}\nThe data is in: {', '.join(names)}"))


BASELINES = {"single-prompt": single_prompt, "smolagents": code_agent}


def run_baseline(name, question, seconds):
    client, outcome = OpenAI(max_retries=0), Outcome()
    deadline = time.monotonic() + seconds
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with tempfile.TemporaryDirectory() as folder:
        for file in question.files:
            shutil.copy(file, folder)
        child = context.Process(target=_inside, args=(name, question, folder, theirs))
        child.start()
        theirs.close()
        try:
            while ours.poll(max(0, deadline - time.monotonic())):
                message = json.loads(ours.recv_bytes())
                if "messages" not in message:
                    outcome.text, outcome.stopped = message["text"], message["stopped"]
                    return outcome
                reply = client.chat.completions.create(
                    model=os.environ["LLM_MODEL"],
                    temperature=0,
                    max_tokens=MAX_TOKENS,
                    timeout=max(1, deadline - time.monotonic()),
                    **message,
                )
                outcome.calls += 1
                outcome.tokens += reply.usage.total_tokens
                ours.send_bytes((reply.choices[0].message.content or "").encode())
            outcome.stopped = "time limit"
        except (APIError, EOFError) as error:
            outcome.stopped = f"{type(error).__name__}: {error}"[:200]
        finally:
            child.kill()
            child.join()
    return outcome


def _inside(name, question, folder, pipe):
    def complete(messages, stop):
        pipe.send_bytes(json.dumps({"messages": messages, "stop": stop}).encode())
        return pipe.recv_bytes().decode()

    _confine(folder)
    try:
        text = BASELINES[name](question, [file.name for file in question.files], complete)
        ending = {"text": text, "stopped": "" if text.strip() else "no answer"}
    except BaseException as error:
        ending = {"text": "", "stopped": f"error: {error}"[:200]}
    pipe.send_bytes(json.dumps(ending).encode())


def _confine(folder):
    import pyseccomp
    from landlock import FSAccess, Ruleset

    os.chdir(folder)
    os.environ.clear()
    os.environ["HOME"] = folder
    rules = Ruleset()
    for path in readable():
        rules.allow(path, rules=FSAccess.READ_FILE | (FSAccess.READ_DIR * path.is_dir()))
    rules.allow(folder, rules=FSAccess.all() & ~FSAccess.EXECUTE)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in ("socket", "execve", "execveat", "kill", "ptrace", "chmod", "fchmodat"):
        calls.add_rule(pyseccomp.ERRNO(errno.EPERM), call)
    rules.apply()
    calls.load()
