"""Draws the README's picture of `kbqa ask`, from a real answer.

python docs/make_picture.py
"""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI

from cli import render
from kbqa import KBQA

QUESTION = "Who was US president in 1971?"

out = Console(record=True, file=io.StringIO(), force_terminal=True, color_system="256", width=86)
out.print(render.plain("$ ", "dim") + render.plain(f'kbqa ask "{QUESTION}" --kb sample --evidence'))
render.show(out, KBQA("sample").ask(QUESTION, evidence=True))
svg = out.export_svg(title="kbqa", theme=MONOKAI, unique_id="kbqa")
svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)  # Viewing it fetches nothing.
Path(__file__).with_name("ask.svg").write_text(svg, encoding="utf-8")
