"""Split rows into training and test sets, or into folds, with duplicates kept together."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import isnan

from ..net import create_rng
from .columns import Values


def group_duplicates(values: Values) -> list[list[int]]:
    """Return the row indices, in groups of equal rows. `values` is a list of columns."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, row in enumerate(zip(*([None if isnan(x) else x for x in xs] for xs in values))):
        groups[row].append(index)
    return list(groups.values())


def split_stratified(
    groups: Sequence[list[int]],
    class_indices: Sequence[float],
    fractions: Sequence[float],
    seed: int,
) -> list[list[int]]:
    """Return one subset for each of `fractions`, with about that fraction of every class.

    Each group goes whole to the subset with the largest deficit of its classes: the expected count
    minus the actual count. Large groups go first, so that the small ones can restore the balance.
    """
    groups_by_class = defaultdict(list)
    for group in groups:
        groups_by_class[class_indices[group[0]]].append(group)
    rng, shuffled = create_rng(seed), []
    for _, members in sorted(groups_by_class.items()):
        rng.shuffle(members)
        shuffled += members
    subsets: list[list[int]] = [[] for _ in fractions]
    class_counts = [Counter[float]() for _ in fractions]
    assigned_counts, row_count = Counter[float](), 0  # over all subsets
    training_index = fractions.index(max(fractions))
    has_training_set = min(fractions) < max(fractions)  # Equal fractions are folds.
    for group in sorted(shuffled, key=len, reverse=True):
        group_counts = Counter([class_indices[i] for i in group])
        assigned_counts.update(group_counts)
        row_count += len(group)
        priorities = []
        for fraction, subset, counts in zip(fractions, subsets, class_counts):
            deficits = {k: fraction * assigned_counts[k] - counts[k] for k in group_counts}
            other_class_deficit = fraction * row_count - len(subset) - sum(deficits.values())
            own_class_deficit = sum(n * deficits[k] for k, n in group_counts.items())
            priorities.append(max(-1, min(1, other_class_deficit)) + own_class_deficit)
        index = priorities.index(max(priorities))
        if has_training_set and any(class_counts[training_index][k] == 0 for k in group_counts):
            index = training_index  # The training set gets the first rows of every class.
        subsets[index] += group
        class_counts[index].update(group_counts)
    return list(map(sorted, subsets))
