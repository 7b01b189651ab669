"""Where the encoder's files come from, and their preparation on first use."""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

from sememe_kb.atomic import replacing
from sememe_kb.downloads import cache_dir
from sememe_kb.errors import SememeKBError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
GRAPH = Path(__file__).parent / "data" / "encoder-graph.onnx"
WEIGHTS = "model.safetensors"
PIECES = "sentencepiece.bpe.model"
INT8 = "int8.onnx"
FORMAT = 2

logger = logging.getLogger(__name__)


def prepared_files() -> tuple[Path, Path]:
    """The int8 model and the SentencePiece model in the cache, built now if they are missing."""
    local = os.environ.get("KBQA_ENCODER")
    source = Path(local).expanduser().resolve() if local else None
    name = hashlib.sha256(os.fsencode(source)).hexdigest() if source else REVISION
    folder = cache_dir() / f"encoder-v{FORMAT}-{name[:12]}"
    if not folder.exists():
        _prepare_once(source or _download(), folder)
    return folder / INT8, folder / PIECES


def _download() -> Path:
    import huggingface_hub as hub

    try:
        for name in (PIECES, WEIGHTS):
            if not isinstance(hub.try_to_load_from_cache(MODEL, name, revision=REVISION), str):
                # Without a network this fails at once, where a download would retry noisily.
                hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, name, revision=REVISION))
            path = hub.hf_hub_download(MODEL, name, revision=REVISION)
        return Path(path).parent
    except Exception as error:  # The hub's HTTP library, and so its errors, vary by version.
        raise SememeKBError(
            f"Could not download the text encoder {MODEL} ({type(error).__name__}). Check the "
            f"connection, or set KBQA_ENCODER to a folder with its {WEIGHTS} and {PIECES}."
        ) from error


def _prepare_once(source: Path, folder: Path) -> None:
    from filelock import FileLock

    for name in (WEIGHTS, PIECES):
        if not (source / name).is_file():
            raise SememeKBError(
                f"{source} has no {name}. Set KBQA_ENCODER to a folder with a copy of {MODEL}."
            )
    try:
        with FileLock(f"{folder}.lock"):
            if not folder.exists():  # Another process may have prepared it meanwhile.
                with replacing(folder) as draft:
                    _prepare(source, draft)
    except OSError as error:
        raise SememeKBError(
            f"Could not write {folder}: {error.strerror}. Set KBQA_CACHE to another folder."
        ) from error


def _prepare(source: Path, folder: Path) -> None:
    logger.warning("Preparing the text encoder. This happens once, and takes about 15 seconds.")
    folder.mkdir()
    shutil.copyfile(source / PIECES, folder / PIECES)
    # -P keeps the working directory, which may hold anything, off the import path.
    command = [sys.executable, "-P", "-m", "sememe_kb.encoder_build"]
    run = subprocess.run(
        [*command, source / WEIGHTS, folder / INT8], capture_output=True, text=True
    )
    if run.returncode:
        cause = run.stderr.strip().rpartition("\n")[2] or f"exit status {run.returncode}"
        raise SememeKBError(
            f"Could not prepare the text encoder from {source} ({cause}). "
            f"It needs the weights of {MODEL} and 3 GB of free memory."
        )
