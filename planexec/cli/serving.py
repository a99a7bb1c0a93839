"""Starting the web app."""

import runpy
import sys


def serve(port: int | None) -> None:
    """The same as `streamlit run app.py`, which finds the `.streamlit` folder beside the app."""
    from planexec.runs.bundled import APP_FOLDER

    options = ["--server.port", str(port)] if port else []
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")
