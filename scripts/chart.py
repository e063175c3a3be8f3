"""Draw quality against time as an SVG, a panel for each corpus."""

from collections.abc import Iterator, Sequence
from html import escape
from math import ceil, log
from typing import NamedTuple

_WIDTH, _HEIGHT = 450, 320  # of a panel
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 430, 56, 276  # the edges of its plot
_TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)  # seconds


class Point(NamedTuple):
    label: str
    seconds: float
    score: float
    ours: bool


class Panel(NamedTuple):
    title: str
    measure: str
    points: list[Point]


def draw(panels: Sequence[Panel]) -> str:
    groups = [
        f'<g transform="translate({n * _WIDTH})">\n' + "\n".join(_panel(panel)) + "\n</g>\n"
        for n, panel in enumerate(panels)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH * len(panels)} {_HEIGHT}" '
        'font-family="sans-serif" font-size="12" fill="#444">\n'
        "<title>Quality against training time</title>\n"
        f'<rect width="100%" height="100%" fill="#fff"/>\n{"".join(groups)}</svg>\n'
    )


def _panel(panel: Panel) -> Iterator[str]:
    times = [point.seconds for point in panel.points]
    first = max([tick for tick in _TICKS if tick < min(times)], default=min(times) / 2)
    last = min([tick for tick in _TICKS if tick > max(times)], default=max(times) * 2)
    ceiling = 10 * ceil(max(point.score for point in panel.points) / 10 + 0.3)

    def x(seconds: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * log(seconds / first) / log(last / first))

    def y(score: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * score / ceiling)

    yield _text(_LEFT, 22, panel.title, "start", 'font-size="15" font-weight="bold"')
    yield _text(_LEFT, 40, panel.measure, "start")
    yield _text((_LEFT + _RIGHT) // 2, _BOTTOM + 35, "seconds, text file to saved model", "middle")
    for level in range(0, ceiling + 1, 10):
        yield f'<path d="M{_LEFT} {y(level)}H{_RIGHT}" stroke="#ddd"/>'
        yield _text(_LEFT - 8, y(level) + 4, str(level), "end")
    for tick in _TICKS:
        if first <= tick <= last:
            yield _text(x(tick), _BOTTOM + 17, str(tick), "middle")
    for label, seconds, score, ours in panel.points:
        colour = 'fill="#c2410c" font-weight="bold"' if ours else 'fill="#475569"'
        yield f'<circle cx="{x(seconds)}" cy="{y(score)}" r="5" {colour}/>'
        higher = any(
            abs(x(other.seconds) - x(seconds)) < 140 and 0 < y(score) - y(other.score) < 26
            for other in panel.points
        )
        across = min(max(x(seconds), _LEFT + 3 * len(label)), _RIGHT - 3 * len(label))
        yield _text(across, y(score) + (19 if higher else -10), label, "middle", colour)


def _text(x: int, y: int, text: str, anchor: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {style}>{escape(text)}</text>'
