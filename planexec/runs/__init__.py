"""What a person can do and see. The pages and the command line call nothing below this."""

from planexec.runs.answering import answer
from planexec.runs.editing import ask_for_change, base_of, edit, undo, undo_target
from planexec.runs.files import (
    StoredFile,
    add_file,
    add_path,
    one_table,
    reread,
    source_of,
    table_rows,
    tables_in,
)
from planexec.runs.plan_files import load_plan
from planexec.runs.previews import Preview, preview
from planexec.runs.privacy import as_the_model_sees, disclosure, has_model, strict_by_default
from planexec.runs.reports import Limit, ReportView, moved_figures, report
from planexec.runs.starting import Options, start_plan
from planexec.runs.steering import cancel, pause, resume, review_result, run_again
from planexec.runs.tasks import start_task
from planexec.runs.timeline import sentence
from planexec.runs.views import (
    RunView,
    StepDetail,
    events_after,
    history,
    inbox,
    inbox_count,
    record,
    revisions,
    status_of,
    step_detail,
    stored_result,
    version,
    view,
)
from planexec.runs.workspace import Person, Workspace, local_person

__all__ = [
    "Limit",
    "Options",
    "Person",
    "Preview",
    "ReportView",
    "RunView",
    "StepDetail",
    "StoredFile",
    "Workspace",
    "add_file",
    "add_path",
    "answer",
    "as_the_model_sees",
    "ask_for_change",
    "base_of",
    "cancel",
    "disclosure",
    "edit",
    "events_after",
    "has_model",
    "history",
    "inbox",
    "inbox_count",
    "load_plan",
    "local_person",
    "moved_figures",
    "one_table",
    "pause",
    "preview",
    "record",
    "report",
    "reread",
    "resume",
    "review_result",
    "revisions",
    "run_again",
    "sentence",
    "source_of",
    "start_plan",
    "start_task",
    "status_of",
    "step_detail",
    "stored_result",
    "strict_by_default",
    "table_rows",
    "tables_in",
    "undo",
    "undo_target",
    "version",
    "view",
]
