"""Training a linear support vector machine for each class, against all the others."""

import numpy as np

from termbag.base.arrays import Floats, Int64s
from termbag.base.threads import in_parallel
from termbag.kernels.jit.lanes import LANE_COUNTS
from termbag.kernels.svm import Block, Machines, descend
from termbag.tasks.classification.network import Layer
from termbag.tasks.classification.scaling import Scaled

_COST = 0.7  # of a mistake, where rows have a length of 1: the C of the literature
# An epoch that adds less than this share to the objective of every class is the last.
_TOLERANCE = 0.03
_MOST_EPOCHS = 100
_SLACK = 0.05  # a row whose margins are this near their best sits out until the others settle
_SETTLED = -2.0  # a bias that leaves a spare lane nothing to learn


def _no_features(height: int) -> Scaled:
    nothing = np.zeros(0, np.float32)
    block = Block(np.zeros(height + 1, np.int64), np.zeros(0, np.int32), nothing)
    return Scaled(block, nothing, np.zeros(height))


def _untrained(
    first: Scaled, second: Scaled, rows: Int64s, members: list[Int64s], cost: float
) -> Machines:
    """A class's members together cost as much as all the other rows."""
    lanes = next(count for count in LANE_COUNTS if count >= len(members))
    is_member = np.zeros((len(first.squares), lanes), np.uint8)
    ridges = np.ones((2, lanes))
    biases = np.full(lanes, _SETTLED, np.float32)
    for lane, own in enumerate(members):
        is_member[own, lane] = 1
        ridges[:, lane] = np.array([len(rows) - len(own), len(own)]) / (cost * len(rows))
        biases[lane] = 0
    return Machines(
        first_weights=np.zeros(len(first.scales) * lanes, np.float32),
        second_weights=np.zeros(len(second.scales) * lanes, np.float32),
        biases=biases,
        duals=np.zeros(is_member.size, np.float32),
        is_member=is_member.ravel(),
        ridges=ridges.ravel(),
        gains=np.zeros(lanes),
        scratch=np.empty(lanes, np.float32),
    )


def _converge(
    first: Block, second: Block, squares: Floats, rows: Int64s, machines: Machines
) -> None:
    rng = np.random.default_rng(0)
    active = rows
    for _ in range(_MOST_EPOCHS):
        has_all_rows = len(active) == len(rows)
        before = machines.gains.copy()
        active = rng.permutation(active)
        active = active[: descend(first, second, squares, active, machines, _SLACK)]
        if (machines.gains - before <= _TOLERANCE * machines.gains).all():
            if has_all_rows:
                return
            active = rows


def train(blocks: list[Scaled], rows: Int64s, members: list[Int64s], threads: int) -> Layer:
    """A margin for each list of `members` among the `rows`, over the features before scaling."""
    first = blocks[0]
    second = blocks[1] if len(blocks) > 1 else _no_features(len(first.squares))
    squares = first.squares + second.squares
    cost = _COST / len(blocks)
    first_width = len(first.scales)
    weights = np.empty((first_width + len(second.scales), len(members)), np.float32)
    biases = np.empty(len(members), np.float32)

    def learn(group: slice) -> None:
        machines = _untrained(first, second, rows, members[group], cost)
        _converge(first.block, second.block, squares, rows, machines)
        count = len(members[group])
        lanes = len(machines.biases)
        for learned, scales, out in (
            (machines.first_weights, first.scales, weights[:first_width, group]),
            (machines.second_weights, second.scales, weights[first_width:, group]),
        ):
            np.multiply(learned.reshape(-1, lanes)[:, :count], scales[:, None], out=out)
        biases[group] = machines.biases[:count]

    step = LANE_COUNTS[-1]
    groups = [slice(start, start + step) for start in range(0, len(members), step)]
    in_parallel(learn, groups, threads)
    return Layer(weights, biases)
