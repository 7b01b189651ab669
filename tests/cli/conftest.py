import json
import subprocess
import sys

import pytest

from cli.main import main
from tests.running import answerer


@pytest.fixture
def kbqa(monkeypatch, capfd, tmp_path):
    """Runs the command in this process and an empty folder, loading each KB only once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KBQA_KB", "sample")
    monkeypatch.setattr("kbqa.KBQA", lambda kb, model: answerer(kb or "sample", model))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kbqa", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as exit:
            main()
        return subprocess.CompletedProcess(arguments, exit.value.code, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def odd_kb(sample_file, tmp_path_factory):
    """The sample, with Paris renamed to what programs would act on, and 30 more Swiss languages."""
    name = "=Par\x1b]0;title\x07\x1b[2J\x9b2J\r\n\u202e[red]is[/red] :smile:"
    wd = "http://www.wikidata.org"
    more = (
        f"<{wd}/entity/Q39> <{wd}/prop/direct/P37> <{wd}/entity/Q{90_000_000 + n}> .\n"
        for n in range(30)
    )
    text = sample_file.read_text("utf-8").replace('"Paris"@', f"{json.dumps(name)}@")
    path = tmp_path_factory.mktemp("odd") / "odd.nt"
    path.write_text(text + "".join(more), "utf-8")
    return path
