"""A result as HTML, for notebooks."""

from html import escape

from kbqa.result import STATUS_WORDS, Result

_SHOWN = 20


def to_html(result: Result) -> str:
    shown = ", ".join(_link(answer.label, answer.url) for answer in result.answers[:_SHOWN])
    if len(result.answers) > _SHOWN:
        shown += f", … ({len(result.answers):,}{'+' if result.truncated else ''} in all)"
    rows = [
        ("Note" if result.answers else "Because", escape(result.reason or "")),
        ("Read as", escape(result.reading or "")),
        *(
            (result.question[e.start : e.end], f"{_link(e.label, e.url)} {escape(e.description)}")
            for e in result.entities
        ),
        *(("Evidence", _link(each.text, each.url)) for each in result.evidence or ()),
        ("Query", _link("Open in the query editor", result.query_url) if result.sparql else ""),
        ("KB", escape(result.kb)),
    ]
    table = "".join(
        f'<tr><th>{escape(name)}</th><td style="text-align:left">{cell}</td></tr>'
        for name, cell in rows
        if cell
    )
    return (
        f"<p>{escape(result.question)}<br><strong>{shown or STATUS_WORDS[result.status]}</strong>"
        f"</p><table>{table}</table>"
    )


def _link(text: str, url: str | None) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if url else escape(text)
