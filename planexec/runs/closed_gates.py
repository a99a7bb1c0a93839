from planexec.runs.views import find_gate as find_gate
