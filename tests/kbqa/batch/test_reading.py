"""Files as people save them give the clean file's rows, or a message that names the cause."""

import csv
import datetime
import io
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbqa import InputError
from kbqa.batch.formats import InputFormat, ReadOptions
from kbqa.batch.question_file import open_questions

HEADER = ["id", "question", "note"]
ROWS = [
    ["a1", "Who wrote Hamlet?", "café"],
    ["a2", "What is the capital of Côte d’Ivoire?", "x, y; z"],
    ["a3", 'Who directed "Jaws", the film?', "€5"],
]
QUESTIONS = [row[1] for row in ROWS]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")

    def read(name, content, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with open_questions(folder / name, ReadOptions(**options)) as file:
            return list(file.records())

    return read


def cells(records):
    return [[r.id, r.question, *r.others.values()] for r in records if not r.problem]


def questions(records):
    return [record.problem or record.question for record in records]


TABLES = {
    "clean": [HEADER, *ROWS],
    "blank rows": [[], HEADER, ROWS[0], [], ["", "", ""], *ROWS[1:], []],
    "a title": [["Quiz night"], ["Saved 3 May", ""], [], HEADER, *ROWS],
    "a title that is a header's name": [["Questions", "", ""], HEADER, *ROWS],
    "a title that asks": [["What do people ask?"], HEADER, *ROWS],
    "another case": [[" ID", "QUESTION ", "Note"], *ROWS],
    "another name": [["Id", "Question_Text", "note"], *ROWS],
    "empty columns": [["", *row, "", ""] for row in (HEADER, *ROWS)],
    "another order": [row[::-1] for row in (HEADER, *ROWS)],
}


@pytest.mark.parametrize("layout", TABLES)
def test_tables(read, layout):
    rows = TABLES[layout]
    assert cells(read("q.xlsx", workbook(Sheet=rows))) == ROWS
    for name, delimiter in [("q.csv", ","), ("q.CSV", ";"), ("q.tsv", "\t"), ("q.txt", "\t")]:
        assert cells(read(name, table(rows, delimiter=delimiter))) == ROWS, name


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, newline):
    def saved(lines):
        return newline.join(lines).encode(encoding)

    lines = table([HEADER, *ROWS], delimiter=";").splitlines()
    assert cells(read("q.csv", saved(["sep=;", *lines]))) == ROWS
    objects = [json.dumps(each, ensure_ascii=False) for each in OBJECTS]
    assert cells(read("q.jsonl", saved(["", *objects, " "]))) == ROWS
    assert questions(read("q.txt", saved([*QUESTIONS, "", " "]))) == QUESTIONS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_down_a_file(read, encoding):
    text = "Who wrote Hamlet?\n" * 15_000 + "Who was Zoë?"
    assert read("q.txt", text.encode(encoding))[-1].question == "Who was Zoë?"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=6))
def test_utf_8_is_never_taken_for_anything_else(read, name):
    assert questions(read("q.txt", f"Who is {name}?")) == [f"Who is {name}?"]


def test_another_encoding_can_be_named(read):
    question = "Кто написал Гамлета?"
    assert questions(read("q.txt", question.encode("cp1251"), encoding="cp1251")) == [question]


@pytest.mark.parametrize("name", ["q.json", "q.jsonl", "q"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=2),
        json.dumps({"questions": OBJECTS}, indent=2),
        "\n".join(map(json.dumps, OBJECTS)),
    ],
    ids=["array", "indented", "wrapped", "lines"],
)
def test_json_layouts(read, name, text):
    assert cells(read(name, text)) == ROWS


def test_qald_gives_the_wanted_translation(read):
    versions = [{"language": "de", "string": "Wer?"}, {"language": "en", "string": "Who?"}]
    text = json.dumps({"dataset": {}, "questions": [{"id": 7, "question": versions}]})
    assert [(r.id, r.question, r.lang) for r in read("q.json", text)] == [(7, "Who?", "en")]
    assert [(r.question, r.lang) for r in read("q.json", text, lang="de")] == [("Wer?", "de")]


def test_one_column_needs_no_header_and_no_quotes(read):
    for name in ("q.txt", "q.csv"):
        assert questions(read(name, "\n".join(["Question", *QUESTIONS]))) == QUESTIONS
    assert questions(read("q.csv", table([q] for q in QUESTIONS))) == QUESTIONS
    assert questions(read("q.xlsx", workbook(Sheet=[[q] for q in QUESTIONS]))) == QUESTIONS


def test_a_line_among_questions_is_no_header(read):
    lines = [QUESTIONS[0], "question", QUESTIONS[1]]
    assert questions(read("q.txt", "\n".join(lines))) == lines
    with pytest.raises(InputError, match="no question column"):
        read("q.csv", "Who wrote Hamlet?,item\nWhat is its title?,text\nWho was he?,item\n")


def test_a_template_fills_in_cells(read):
    rows = [["Full Name", "day"], ["{x} %s", datetime.datetime(1999, 1, 2)], ["", 1971]]
    first, second = read("q.xlsx", workbook(Sheet=rows), template="Was {full_name} born {day}?")
    assert (first.question, first.others["Full Name"]) == ("Was {x} %s born 1999-01-02?", "{x} %s")
    assert second.problem == "the cell for {full_name} is empty"


def test_the_column_sheet_and_format_can_be_named(read):
    assert questions(read("q.csv", "question,Frage\nWho?,Wer?", column="frage")) == ["Wer?"]
    book = workbook(A=[["question"], ["a?"]], B=[["question"], ["b?"]])
    assert questions(read("q.xlsx", book, sheet="b")) == ["b?"]
    assert questions(read("q.csv", "a, b\nc", format=InputFormat.TEXT)) == ["a, b", "c"]


@pytest.mark.parametrize(
    ("name", "middle", "problem"),
    [
        ("q.csv", '2,"Who?', "line 3 is not valid CSV"),
        ("q.csv", "2,Who, me?", "more cells than the header"),
        ("q.jsonl", '{"question": ', "line 2 is not valid JSON"),
        ("q.jsonl", "[" * 100_000, "nested too deeply"),
        ("q.jsonl", "7", "not an object"),
        ("q.jsonl", '{"question": ["a"]}', "not text"),
        ("q.jsonl", '{"frage": "Wer?"}', "no question column among: frage"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_spoils_no_other(read, name, middle, problem):
    lines = ['{"question": "A?"}', middle, '{"question": "C?"}']
    if name == "q.csv":
        lines = ["id,question", "1,A?", middle, '3,"C?"']
    before, bad, after = questions(read(name, "\n".join(lines)))
    assert (before, after) == ("A?", "C?") and problem in bad


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("q.txt", "\n \n", {}, "no questions found"),
        ("q.csv", "id,question\n", {}, "no questions found"),
        ("q.csv", "a,b\n1,2\n", {}, "among: a, b; name it with --column"),
        ("q.csv", "a,b\n1,2\n", {"column": "c"}, "no column c among: a, b"),
        ("q.csv", "a,b\n1,2\n", {"template": "Who is {a.__class__}?"}, "no column a.__class__"),
        ("q.csv", "a,b\n1,2\n", {"template": "Who is {a"}, "unmatched brace"),
        ("q.csv", "a,b\n1,2\n", {"template": "Who?"}, "column names in braces"),
        ("q.json", '[\n{"question": "a"},\n', {}, "not valid JSON .*line 3"),
        ("q.txt", b"Who was Zo\xeb?", {"encoding": "utf-8"}, "not utf-8 text.*--encoding"),
        ("q.xls", b"\xd0\xcf\x11\xe0" + bytes(range(256)) * 4, {}, "neither text nor .xlsx"),
        ("q.xlsx", workbook(A=[HEADER])[:900], {}, "not a readable workbook"),
        ("q.xlsx", workbook(A=[HEADER], B=[HEADER]), {}, r"\(A, B\); choose one with --sheet"),
        ("q.xlsx", workbook(A=[HEADER]), {"sheet": "B"}, "no sheet B among: A"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_is_refused_says_why(read, name, content, options, message):
    with pytest.raises(InputError, match=message) as caught:
        read(name, content, **options)
    assert name in str(caught.value) and "\n" not in str(caught.value)
