"""Semantic representations of synsets. They stand in for NASARI's, which can't be had."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from sememe_kb.atomic import replacing
from sememe_kb.downloads import cache_dir
from sememe_kb.encoder import WIDTH, Encoder
from sememe_kb.text_model import entry_text

CHUNK = 8192
FORMAT = 1


def text_vectors(encoder: Encoder, entries: Sequence[tuple[str, str]]) -> NDArray[np.float16]:
    """Encode each (lemmas, gloss) as "lemmas: gloss", giving (entries, 4, 384).

    The four views are the means of the early and the last layer over the whole text, then
    over the lemmas alone. Chunks are cached by content, so a stopped run loses little.
    """
    chunks = [entries[start : start + CHUNK] for start in range(0, len(entries), CHUNK)]
    progress = tqdm(chunks, desc="Encoding", disable=None, delay=2)
    return np.concatenate([_cached_chunk(encoder, chunk) for chunk in progress])


def _cached_chunk(encoder: Encoder, entries: Sequence[tuple[str, str]]) -> NDArray[np.float16]:
    texts = [entry_text(*entry) for entry in entries]
    digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()
    path = cache_dir() / f"text-vectors-v{FORMAT}" / f"{digest[:24]}.npy"
    if not path.is_file():
        views = np.zeros((len(texts), 2, 2 * WIDTH), np.float16)
        for index, vectors in encoder.encode_batched(texts):
            lemma_pieces = len(encoder.tokenise(entries[index][0])[0])
            views[index] = vectors.mean(axis=0), vectors[1 : 1 + max(lemma_pieces, 1)].mean(axis=0)
        with replacing(path) as draft:
            np.save(draft, views.reshape(len(texts), 4, WIDTH))
    cached: NDArray[np.float16] = np.load(path)
    return cached
