from __future__ import annotations


def count(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def mean_length(text: str) -> float:
    words = text.split()
    if not words:
        raise ValueError("no word")
    return sum(len(word) for word in words) / len(words)


def top(text: str, n: int) -> list[str]:
    counts = count(text)
    return sorted(counts, key=lambda word: (-counts[word], word))[:n]
