"""Questions about the sample KB. The packaged model was trained with their file excluded."""

import json
from pathlib import Path

_FILE = Path(__file__).with_suffix(".jsonl")
ROWS = [json.loads(line) for line in _FILE.read_text(encoding="utf-8").splitlines()]
CASES = [(row["question"], set(row["answers"])) for row in ROWS]
