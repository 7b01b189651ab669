import pytest

from tests.sememe_kb.miniature import World


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        yield World.install(patch, tmp_path_factory.mktemp("world"))
