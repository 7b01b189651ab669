"""The formats of batch files, and how to read them."""

from dataclasses import dataclass
from enum import StrEnum


class InputFormat(StrEnum):
    TEXT = "text"
    CSV = "csv"  # With commas, semicolons, tabs or bars.
    JSON = "json"  # JSON, JSON Lines or QALD.
    XLSX = "xlsx"


class OutputFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"


INPUT_SUFFIXES = {
    ".csv": InputFormat.CSV,
    ".tsv": InputFormat.CSV,
    ".json": InputFormat.JSON,
    ".jsonl": InputFormat.JSON,
    ".ndjson": InputFormat.JSON,
    ".xlsx": InputFormat.XLSX,
    ".xlsm": InputFormat.XLSX,
}
OUTPUT_SUFFIXES = {f".{format}": format for format in OutputFormat} | {
    ".ndjson": OutputFormat.JSONL
}


@dataclass(frozen=True, slots=True)
class ReadOptions:
    format: InputFormat | None = None
    column: str | None = None
    template: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    lang: str | None = None  # For the rows that have none of their own.
