import ast
import io
import zipfile

import nbformat
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient

from planexec.exports.notebook import _literal
from planexec.runs import exporting

WITHOUT_PLANEXEC = "import sys; sys.modules['planexec'] = None"
ANOTHER_RATE = "print(figures.set_index('In the report').loc['225.00'].tolist()[1:])"


def test_the_notebook_works_out_the_reports_figures_without_planexec(dana, tmp_path):
    with zipfile.ZipFile(io.BytesIO(exporting.download(dana.who, dana.run, ".ipynb"))) as archive:
        archive.extractall(folder := tmp_path / "it's here")
    notebook = nbformat.read(folder / "analysis.ipynb", 4)
    nbformat.validate(notebook)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    again = [source.replace("'rate': 1.5", "'rate': 2") for source in code]
    sources = [WITHOUT_PLANEXEC, *code, "print(list(figures['Worked out here']))", *again]
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in (*sources, ANOTHER_RATE)]
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.outputs]
    same, values, fewer, changed = (o.text for o in outputs if o.get("name") == "stdout")
    figures = [f for f in dana.report.document.figures if f.source == "reference"]
    assert {figure.value for figure in figures} <= set(ast.literal_eval(values))
    assert same.split()[0] == same.split()[2] != fewer.split()[0]
    assert "'300'" in changed and "False" in changed
    shown = [output.get("data", {}) for output in outputs]
    assert any("application/vnd.vegalite.v5+json" in data for data in shown)
    assert not any("<script" in data.get("text/html", "") for data in shown)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(["'''", '"""', "'", "\\", "\n", "\r", "\0", "a", " ", "%%"]), min_size=1
    )
)
def test_no_code_gets_out_of_its_quotes(parts):
    code = "".join(parts)
    assert ast.literal_eval(_literal(code)) in (code, f"\n{code}\n")
