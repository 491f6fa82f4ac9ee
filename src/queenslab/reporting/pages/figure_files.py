"""Figures as files that are the same every time: small SVG for pages, PDF and PNG for papers."""

import io
import re
from collections.abc import Mapping

from queenslab.reporting.figures import canvas
from queenslab.reporting.pages.document import Picture


def render(picture: Picture, kind: str) -> bytes:
    stream = io.BytesIO()
    signature = signature_of(picture.name)
    metadata: Mapping[str, dict[str, str | None]] = {
        "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
        "pdf": {"Creator": signature, "CreationDate": None},
        "png": {"Software": signature},
    }
    with canvas.drawing(for_paper=kind != "svg"):
        figure = picture.draw()
        if kind == "svg":
            canvas.add_title(figure, picture.title)
        figure.savefig(stream, format=kind, metadata=metadata[kind])
    if kind != "svg":
        return stream.getvalue()
    body = stream.getvalue().decode()
    body = re.sub(r">\s*\n\s*<", "><", body[body.index("<svg") :])
    # Only tags are shortened: what lies between them is users' text.
    return f"<!-- {signature} -->\n{re.sub(r'<[^>]+>', _shortened, body)}".encode()


def _shortened(tag: re.Match[str]) -> str:
    """The tag with single spaces, a short list of fonts, and numbers cut to two decimals."""
    text = re.sub(r"\s+", " ", tag[0])
    text = re.sub(r"'DejaVu Sans',[^;\"]*sans-serif", "'DejaVu Sans', Arial, sans-serif", text)
    return re.sub(r"(\.\d\d)\d+", r"\1", text)


def signature_of(name: str) -> str:
    return f"Drawn by queenslab report as {name}."
