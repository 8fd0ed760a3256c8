"""Names in little room, kept such that they can still be told apart."""

from collections.abc import Iterable


def shortened(name: str, most: int, others: Iterable[str]) -> str:
    """Its start and its end, or else its start and the stretch in which it differs from its nearest match."""
    if len(name) <= most:
        return name
    head, tail = (most - 1) // 2, most // 2

    def ends(text: str) -> str:
        return f"{text[:head].rstrip()}…{text[-tail:].lstrip()}"

    alike = [other for other in others if other != name and ends(other) == ends(name)]
    if not alike:
        return ends(name)
    shared = max(n for other in alike for n in range(len(name)) if other.startswith(name[:n]))
    word = max(head, name.rfind(" ", 0, shared + 1) + 1, shared - tail + 2)
    return f"{name[:head].rstrip()}…{name[word : word + tail - 1]}…"


def initials(name: str) -> str:
    """A letter, with the number that ends a name such as "Raider 3"."""
    words = name.split()
    return (words[0][0] + (words[-1] if words[-1].isdecimal() and len(words) > 1 else ""))[-2:].upper()
