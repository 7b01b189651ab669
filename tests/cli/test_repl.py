import stat

import pytest

from tests.cli.terminal import Terminal
from tests.running import run_kbqa
from tests.servers.wikidata import FakeWikidata

PROMPT = "kbqa>"
UP, TAB = "\x1b[A", "\t"


class Repl(Terminal):
    def __init__(self, kb, history):
        super().__init__("repl", "--kb", kb, KBQA_HISTORY=str(history))
        self.wait_for(PROMPT)

    def send(self, keys):
        """Types on a clear screen, and returns what has appeared by the next prompt."""
        self.child.sendcontrol("l")
        self.wait_until(lambda: self.text == PROMPT)
        self.child.send(keys)
        return self.reply()

    def reply(self):
        self.wait_until(lambda: self.text.endswith(f"\n{PROMPT}"))
        return self.text.partition("\n")[2]

    def say(self, line):
        return self.send(f"{line}\r")


@pytest.fixture(scope="module")
def session(odd_kb, tmp_path_factory):
    with Repl(odd_kb, tmp_path_factory.mktemp("repl") / "history") as repl:
        yield repl


@pytest.fixture
def repl(session):
    session.say("/new")
    return session


def test_follow_ups(repl):
    assert repl.say("Who was US president in 1971?").startswith("Richard Nixon")
    assert repl.say("where was he born?").startswith("→ where was Richard Nixon born?\nYorba Linda")
    assert "George H. W. Bush" in repl.say("and in 1990?")
    repl.say("What is the capital of Italy?")
    assert "Madrid" in repl.say("what about Spain?")


def test_commands_show_the_work(repl):
    repl.say("What is the population of Germany?")
    assert "Germany, population: 83,500,000, as of 2024" in repl.say("/evidence")
    assert "wd:Q183" in (text := repl.say("/sparql")) and "https://query.wikidata.org/#" in text
    assert "Query graph" in (text := repl.say("/expl")) and "Sememes" in text
    repl.say("What is the capital of Georgia?")  # Which has more than one reading.
    second = repl.say("/readings").splitlines()[3].split("  (word")[0].split("%")[1].strip()
    assert f"Read as  {second}  (" in repl.say("/readings 2")
    assert all(name in repl.say("help") for name in ("/namesakes [N]", "Ctrl-C"))


def test_a_namesake_can_be_picked(repl):
    first = repl.say("What is the capital of Georgia?").split()[0]
    assert '1  "Georgia" = Georgia (Q' in repl.say("/namesakes")
    assert {first, repl.say("/namesakes 1").split()[0]} == {"Atlanta", "Tbilisi"}


def test_a_long_list_is_shortened_until_asked_for(repl):
    assert "and 14 more, 34 in all" in repl.say("What languages are spoken in Switzerland?")
    assert repl.say("/all").count("  Q") == 34


def test_a_kbs_text_cannot_drive_the_terminal(repl):
    assert "[red]is[/red] :smile:  Q90" in repl.say("What is the capital of France?")
    assert "[red]is[/red]" in repl.say("/evidence")
    assert repl.screen.title == "" and repl.text.startswith(f"{PROMPT} /evidence")


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("/sparql", "nothing has been asked yet"),
        ("/nonsense", "no command /nonsense; see /help"),
        ("/e", "did you mean /evidence or /explain?"),
        ("/lang French", "not a language code"),
        ("/kb nowhere", "there is no KB 'nowhere'"),
        ("\x1b[200~" + "why " * 300 + "\x1b[201~", "shorten it to 1,000"),
    ],
    ids=lambda text: text[-12:],
)
def test_an_error_never_ends_it(repl, line, error):
    assert error in repl.say(line)
    assert repl.say("Who wrote Hamlet?").startswith("William Shakespeare")


def test_tab_completes_commands_and_names(repl):
    for keys, menu, line in [
        ("/sp", "/sparql  The query", "/sparql"),
        (f"when was abraham lin{TAB}", "Abraham Lincoln", "when was Abraham Lincoln"),
    ]:
        repl.child.send(keys)
        repl.wait_for(menu)
        repl.child.send(TAB)
        repl.wait_for(f"{PROMPT} {line}")
        repl.child.sendintr()
        repl.reply()


def test_the_language_and_the_kb_can_be_changed(repl, odd_kb):
    assert "Language: de" in repl.say("/lang de")
    assert "Language  de" in repl.say("Who wrote Hamlet?")
    assert "detected" in repl.say("/lang auto")
    assert "KB: sample" in repl.say("/kb sample")
    assert repl.say("What is the capital of France?").startswith("Paris  Q90")
    repl.say(f"/kb {odd_kb}")


def test_ctrl_c_ctrl_d_and_history(sample_store, sample_oxigraph, tmp_path):
    history = tmp_path / "new" / "history"
    with (
        FakeWikidata(sample_store, sample_oxigraph) as server,
        Repl(f"{server.url}/v1/sparql", history) as repl,
    ):
        assert "Madrid" in repl.say("What is the capital of Spain?")
        visits = len(server.visits)
        server.fail("v1", "hang", times=1)
        repl.child.send("What is the capital of Peru?\r")
        repl.wait_until(lambda: len(server.visits) > visits)
        repl.child.sendintr()
        repl.wait_for("Cancelled.")
        repl.reply()
        assert "Tokyo" in repl.say("what about Japan?")
        repl.child.sendeof()
        assert repl.wait_for_exit() == 0
    assert stat.S_IMODE(history.stat().st_mode) == 0o600

    with Repl("sample", history) as repl:  # It leaves while the model is still loading.
        repl.child.send(UP * 2)
        repl.wait_for(f"{PROMPT} What is the capital of Peru?")
        repl.child.sendintr()
        repl.reply()
        repl.child.sendeof()
        assert repl.wait_for_exit() == 0


def test_lines_can_be_piped_in(sample_store):
    lines = "\ufeffWhat is the capital of Peru?\r\n\n/oops\nand Japan?\n/quit\nand Spain?\n"
    done = run_kbqa("repl", "--kb", sample_store, input=lines)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Lima" in done.stdout and "Tokyo" in done.stdout and "Madrid" not in done.stdout
