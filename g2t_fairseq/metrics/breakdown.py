"""Parting a test set by the size or the category of its graphs."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Triple

Groups = dict[str, list[int]]  # from a label to the indexes of its graphs
_Key = TypeVar("_Key", int, str)
# WebNLG's test files do not say which categories training lacks. These are the test sets of 2017
# and 2020, known by their number of graphs and the number of those in the unseen categories.
_WEBNLG_UNSEEN = {
    (1862, 891): {"Artist", "Athlete", "CelestialBody", "MeanOfTransportation", "Politician"},
    (1779, 813): {"Film", "MusicalWork", "Scientist"},
}


def by_size(triples: Sequence[Sequence[Triple]]) -> Groups:
    """The graphs with one triple, with two, and so on."""
    if not all(triples):
        raise InputError(
            "--by size needs the triples of every graph; add the graphs' file to --ref"
        )
    sizes = _indexes(map(len, triples))
    return {f"{size} triple{'s' * (size > 1)}": part for size, part in sizes.items()}


def by_category(categories: Sequence[str | None], unseen: Collection[str] | None = None) -> Groups:
    """Each category's graphs, after those of all seen and all `unseen` categories together."""
    if not any(categories):
        raise InputError('--by category needs WebNLG XML or records with "category" as --ref')
    groups = _indexes(category or "No category" for category in categories)
    if unseen is None:
        unseen = _webnlg_unseen(groups, len(categories))
    elif unknown := set(unseen) - groups.keys():
        raise InputError(f"no category {min(unknown)}; there are {', '.join(groups)}")
    if not unseen:
        return groups
    halves = ("Unseen categories" if name in unseen else "Seen categories" for name in categories)
    return _indexes(halves) | groups


def _webnlg_unseen(groups: Groups, graphs: int) -> Collection[str]:
    for counts, names in _WEBNLG_UNSEEN.items():
        if counts == (graphs, sum(len(groups.get(name, ())) for name in names)):
            return names
    return ()


def _indexes(keys: Iterable[_Key]) -> dict[_Key, list[int]]:
    groups: dict[_Key, list[int]] = {}
    for index, key in enumerate(keys):
        groups.setdefault(key, []).append(index)
    return dict(sorted(groups.items()))
