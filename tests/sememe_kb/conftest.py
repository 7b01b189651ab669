import pytest

from sememe_kb import SememeKB
from sememe_kb.kb import PACKAGED_KB
from tests.sememe_kb.miniature import write_small_kb


@pytest.fixture(scope="session")
def kb():
    return SememeKB.open(PACKAGED_KB)


@pytest.fixture
def small_kb(tmp_path):
    return write_small_kb(tmp_path / "small.zip")
