"""How often the evidence is among a lookup's first five passages. See docs/documents.md.

python bench/retrieval.py DATA [--queries FILE | --model]

DATA holds cmrc2018/ and financebench/. FILE is a JSON object that gives, for each financebench
question, the queries that a model wrote for it, one to a line. With --model, the configured model
writes them as it would for a lookup step.
"""

import argparse
import io
import json
import tempfile
import threading
import time
from pathlib import Path

from planexec import runs
from planexec.errors import Refused
from planexec.llm import Client
from planexec.llm.prompt import Model, StepBrief
from planexec.llm.tables import describe_input
from planexec.plan.model import Step
from planexec.runs import library
from planexec.settings import Settings
from planexec.sources.lookup import INDEXES, look_up
from planexec.steps.writing import write


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def searcher(who, given):
    tables = [who.store.artifacts.table(runs.source_of(who, one).content) for one in given]
    return lambda query: look_up(tables, query, who.store.home / INDEXES)[:5]


def tell(what, outcomes):
    print(f"{what}: {sum(outcomes):,} of {len(outcomes):,} ({sum(outcomes) / len(outcomes):.1%})")


def chinese(workspace, folder):
    """Each text is a file with a number for a name, so that its title gives nothing away."""
    texts = records(folder / "passages.jsonl")
    asked = [(f"{n}.md", q["question"]) for n, text in enumerate(texts) for q in text["questions"]]

    def library_of(owner, numbers):
        who = runs.Person(owner, workspace)
        for n in numbers:
            library.add(who, runs.add_file(who, f"{n}.md", io.BytesIO(texts[n]["text"].encode())))
        return searcher(who, [library.as_input(who)])

    search = library_of("all", range(len(texts)))
    started = time.process_time()
    found = [(name, [hit.source for hit in search(question)]) for name, question in asked]
    each = (time.process_time() - started) / len(asked)
    tell("cmrc2018, in the first five", [name in hits for name, hits in found])
    tell("cmrc2018, first", [[name] == hits[:1] for name, hits in found])
    print(f"cmrc2018, CPU time for a lookup: {each * 1000:.0f} ms")
    search = library_of("few", range(20))
    outside = [q["question"] for text in texts[20:] for q in text["questions"]]
    tell("cmrc2018, no hits in 20 other texts", [not search(question) for question in outside])


def model_queries(question, profile):
    model = Model(Client(Settings.load()), lambda call: None, threading.Event())
    step = Step(id="found", kind="lookup", needs=(profile.name,), instruction=question)
    described = describe_input(profile.name, profile, False)
    written = write(model, StepBrief(question, (), step, True, {}, described, False), "", (), 0)
    return written if isinstance(written, str) else ""


def filings(workspace, folder, written, use_model):
    who = runs.Person("filings", workspace)
    started = time.process_time()
    stored = [runs.add_path(who, path) for path in sorted(folder.glob("*.pdf"))]
    inputs = {given.file: given for given in runs.tables_in(who, stored).values()}
    searcher(who, inputs.values())("index")
    pages = sum(runs.source_of(who, given).profile.document.pages for given in inputs.values())
    print(f"financebench, CPU time to read and index {pages} pages: ", end="")
    print(f"{time.process_time() - started:.1f} s")
    questions = records(folder / "questions.jsonl")
    ways = {"the question": lambda question: question}
    if use_model:
        profiles = {file: runs.source_of(who, given).profile for file, given in inputs.items()}
        written = {
            q["question"]: model_queries(q["question"], profiles[q["file"]]) for q in questions
        }
    if written:
        ways["a model's queries"] = written.__getitem__
    for way, query in ways.items():
        for scope in ("its own filing", "all filings"):
            outcomes = []
            for asked in questions:
                given = inputs.values() if scope == "all filings" else [inputs[asked["file"]]]
                try:
                    hits = searcher(who, given)(query(asked["question"]))
                except Refused:
                    hits = []
                outcomes.append(
                    any(hit.source == asked["file"] and hit.page in asked["pages"] for hit in hits)
                )
            tell(f"financebench, {way}, over {scope}", outcomes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--queries", type=Path)
    parser.add_argument("--model", action="store_true")
    parser.add_argument("--only", choices=("cmrc2018", "financebench"))
    options = parser.parse_args()
    written = options.queries and json.loads(options.queries.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as home:
        workspace = runs.Workspace(Settings(Path(home), {}, {}))
        if options.only != "cmrc2018":
            filings(workspace, options.data / "financebench", written, options.model)
        if options.only != "financebench":
            chinese(workspace, options.data / "cmrc2018")
        workspace.close()


if __name__ == "__main__":
    main()
