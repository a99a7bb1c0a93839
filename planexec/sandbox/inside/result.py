"""Turns whatever the code left in `result` into a table."""

import pandas as pd
import pyarrow as pa


def to_table(result: object) -> pa.Table:
    if isinstance(result, pd.Series):
        result = result.reset_index()
    if not isinstance(result, pd.DataFrame):
        result = pd.DataFrame([result if isinstance(result, dict) else {"value": result}])
    return pa.Table.from_pandas(result, preserve_index=False, nthreads=1)
