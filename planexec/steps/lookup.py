"""Facts from the analyst's documents. Its code is the query."""

from planexec.errors import Refused
from planexec.sandbox import CodeError, Outcome
from planexec.sources.lookup import INDEXES, holds_passages, look_up
from planexec.steps.quoting import BYTES_A_CALL, facts_from
from planexec.steps.work import StepKind, Work


def execute(work: Work) -> Outcome:
    documents = [path for path in work.tables.values() if holds_passages(path)]
    if not documents:
        raise CodeError.plain("refused", "A lookup needs a document. Add one to the step's needs.")
    # A client's profile may share no word with the query, and later steps would go on without it.
    whole = BYTES_A_CALL if work.feeds_others and work.may_read and work.step.instruction else 0
    try:
        passages = look_up(documents, work.code, work.settings.home / INDEXES, whole_up_to=whole)
    except Refused as error:
        raise CodeError.plain("error", str(error)) from None
    return facts_from(work, passages, [])


KIND = StepKind(("text", "txt", "query"), execute)
