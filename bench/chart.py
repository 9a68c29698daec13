"""Draws processor times as pairs of bars, in SVG that reads on a light or a dark page."""

from dataclasses import dataclass
from html import escape

WIDTH, MARGIN, HEADING, ROW, BAR = 720, 16, 64, 46, 16
BARS_LEFT, LONGEST_BAR = 210, 420
OURS, THEIRS, INK, PAPER = "#0b6bcb", "#b4bac2", "#1f2328", "#ffffff"


@dataclass(frozen=True)
class Pair:
    work: str
    modules: str
    our_seconds: float
    their_seconds: float


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def bar(x: float, y: float, length: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.1f}" height="{BAR}" fill="{colour}"/>'


def labelled_bar(x: float, y: float, length: float, colour: str, label: str) -> list[str]:
    return [bar(x, y, length, colour), text(x + length + 6, y + BAR - 4, label)]


def draw_pair(pair: Pair, top: int) -> list[str]:
    scale = LONGEST_BAR / max(pair.our_seconds, pair.their_seconds)
    ours = f"{duration(pair.our_seconds)}, {pair.their_seconds / pair.our_seconds:.1f}× as fast"
    theirs = duration(pair.their_seconds)
    return [
        text(MARGIN, top + BAR - 4, pair.work, 'font-weight="bold"'),
        text(MARGIN, top + 2 * BAR - 2, pair.modules),
        *labelled_bar(BARS_LEFT, top, pair.our_seconds * scale, OURS, ours),
        *labelled_bar(BARS_LEFT, top + BAR + 2, pair.their_seconds * scale, THEIRS, theirs),
    ]


def draw(pairs: list[Pair], reference: str) -> str:
    height = HEADING + ROW * len(pairs) + MARGIN // 2
    title = "Processor time on one thread. Shorter is better; each pair has its own scale."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="{INK}">',
        f"<title>{title}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="{PAPER}"/>',
        text(MARGIN, 22, title),
        *labelled_bar(BARS_LEFT, 34, BAR, OURS, "spvslim"),
        *labelled_bar(BARS_LEFT + 100, 34, BAR, THEIRS, reference),
    ]
    for number, pair in enumerate(pairs):
        parts += draw_pair(pair, HEADING + ROW * number)
    return "\n".join([*parts, "</svg>", ""])
