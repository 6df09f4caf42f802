"""Checks that pyarrow, pandas and polars read an export with the store's types and totals. See check-notebook."""

import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

TABLES = ["calls", "sessions", "breaks", "incidents", "regressions", "blocks", "rejects"]
NUMBERS = {"BIGINT": pa.int64(), "DOUBLE": pa.float64()}
TYPES = NUMBERS | {"TIMESTAMP": pa.timestamp("us", "UTC")}
WITHHELD = {("blocks", "text"), ("rejects", "reason")}


def read_each_way(folder: Path, file_format: str) -> dict[str, pa.Table]:
    if file_format == "parquet":
        by_pandas = pd.read_parquet(folder, dtype_backend="numpy_nullable")
        by_polars = pl.read_parquet(folder)
    else:
        by_pandas = pd.concat(pd.read_feather(file, dtype_backend="numpy_nullable") for file in folder.rglob("*.arrow"))
        by_polars = pl.scan_ipc(folder).collect()
    return {
        "pyarrow": ds.dataset(folder, format=file_format, partitioning="hive").to_table(),
        "pandas": pa.Table.from_pandas(by_pandas),
        "polars": by_polars.to_arrow(),
    }


def ask(program: str, query: str) -> list[dict[str, Any]]:
    return json.loads(subprocess.check_output([program, "sql", "--json", query]))


def totals_in_store(program: str, table: str, types: dict[str, str]) -> dict[str, float | None]:
    totals = ["count(*) AS rows"]
    for name, kind in types.items():
        totals.append(f'{"0" if (table, name) in WITHHELD else f"count({name})"} AS "known {name}"')
        if kind in NUMBERS:
            totals.append(f'sum({name}) AS "sum {name}"')
        elif kind == "TIMESTAMP":
            totals.append(f'epoch_us(max({name})) AS "last {name}"')
    return ask(program, f"SELECT {', '.join(totals)} FROM {table}")[0]


def totals_of(rows: pa.Table, types: dict[str, str]) -> dict[str, float | None]:
    totals: dict[str, float | None] = {"rows": len(rows)}
    for name, kind in types.items():
        column = rows[name]
        if column.type != TYPES.get(kind, column.type):
            sys.exit(f"{name} is read as {column.type}, not {TYPES[kind]}")
        totals[f"known {name}"] = len(column) - column.null_count
        if kind in NUMBERS:
            totals[f"sum {name}"] = pc.sum(column).as_py()
        elif kind == "TIMESTAMP":
            totals[f"last {name}"] = pc.max(column.cast(pa.int64())).as_py()
    return totals


def main(program: str, export: str, file_format: str) -> None:
    for table in TABLES:
        types = {column["column_name"]: column["column_type"] for column in ask(program, f"DESCRIBE {table}")}
        wanted = totals_in_store(program, table, types)
        for library, rows in read_each_way(Path(export, table), file_format).items():
            for name, got in totals_of(rows, types).items():
                want = wanted[name]
                if got != want and not (isinstance(got, float) and want is not None and math.isclose(got, want)):
                    sys.exit(f"{library}, {file_format}, {table}: {name} is {got}; the store has {want}")
        print(f"{file_format} {table}: {wanted['rows']:,} rows and {len(wanted) - 1} totals agree in pyarrow, pandas and polars")


if __name__ == "__main__":
    main(*sys.argv[1:])
