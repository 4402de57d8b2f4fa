"""Print a folder's CSV or Parquet tables as pandas reads them: python read_back.py FOLDER"""

import json
import sys
from pathlib import Path

import pandas as pd


def described(path: Path) -> dict[str, object]:
    table = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path, float_precision="round_trip")
    rows = [{name: None if pd.isna(cell) else cell for name, cell in row.items()} for row in table.to_dict("records")]
    return {"kinds": {name: dtype.kind for name, dtype in table.dtypes.items()}, "rows": rows}


if __name__ == "__main__":
    print(json.dumps({path.stem: described(path) for path in Path(sys.argv[1]).iterdir()}))
