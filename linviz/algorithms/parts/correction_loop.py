"""The perceptron's loop, written once for every rule that corrects one row at a time.

It runs as plain Python or compiled by numba, so it uses only loops, numbers and arrays.
"""

from typing import Any, NamedTuple

from linviz.engine.kernel import Kernel

CYCLIC, SHUFFLE, RESTART = range(3)
RANDOM_MODULUS = 2**31 - 1  # of the "minimal standard" generator, whose products fit in 64 bits
RANDOM_MULTIPLIER = 48271


class Cursor(NamedTuple):
    """Where the loop stands. It has always looked ahead to the next mistake."""

    row: int = -1  # the last correction,
    rival: int = -1  # the class that beat the true one there,
    visit: int = 0  # and how many visits came before it
    next_row: int = -1  # the same for the next mistake; −1 after a clean pass
    next_rival: int = -1
    next_visit: int = 0
    place: int = 0  # of the next mistake, in this pass's order
    key: int = 0  # from which this pass's shuffled order follows
    epoch: int = 1
    corrections: int = 0  # in this epoch so far,
    corrections_before: int = 0  # and in the whole epoch before it
    fewest: int = 2**62  # errors of the weights in the pocket
    work: int = 0


def score(W: Any, k: Any, X: Any, row: Any) -> Any:
    """W[k]·(1, X[row]). The order of summation is fixed, and four sums let the processor overlap them."""
    d = X.shape[1]
    a = b = c = e = 0.0
    fours = d - d % 4
    for j in range(0, fours, 4):
        a += W[k, j + 1] * X[row, j]
        b += W[k, j + 2] * X[row, j + 1]
        c += W[k, j + 3] * X[row, j + 2]
        e += W[k, j + 4] * X[row, j + 3]
    for j in range(fours, d):
        a += W[k, j + 1] * X[row, j]
    return (a + b) + (c + e) + W[k, 0]


def lead(W: Any, X: Any, row: int, code: int) -> tuple[float, int]:
    """w·z, and the rival class. With a row of W for each class, z is Kesler's for the best rival."""
    if len(W) == 1:
        return score(W, 0, X, row) * (2 * code - 1), -1
    rival, best = -1, 0.0
    for k in range(len(W)):
        if k != code:
            value = score(W, k, X, row)
            if rival < 0 or value > best:
                rival, best = k, value
    return score(W, code, X, row) - best, rival


def add(W: Any, k: int, X: Any, row: int, sign: float, gains: Any) -> None:
    """Add ±η(1, X[row]) to W[k]. `gains` holds η for each weight, in the loop's units."""
    W[k, 0] += sign * gains[0]
    for j in range(X.shape[1]):
        W[k, j + 1] += sign * gains[j + 1] * X[row, j]


def shuffle(order: Any, key: int) -> None:
    """Fisher and Yates's shuffle. The last two places of `order` hold this key and the next one."""
    m = len(order) - 2
    order[m] = key
    for i in range(m):
        key = key * RANDOM_MULTIPLIER % RANDOM_MODULUS
        j = key % (i + 1)
        order[i] = order[j]
        order[j] = i
    order[m + 1] = key


def correct(
    stride: int,
    X: Any,
    codes: Any,
    gains: Any,
    rule: tuple[float, int, int, int, int],
    limits: tuple[int, int, int],
    cursor: tuple[int, ...],
    W: Any,
    order: Any,
    pocket: Any,
    total: Any,
    trail: Any,
    causes: Any,
) -> tuple[int, tuple[int, ...]]:
    """Make corrections in W, and return how many with the new cursor. An empty array turns its part off."""
    margin, tie_class, walk, pocket_every, pocket_epochs = rule
    most_corrections, last_visit, most_work = limits
    row, rival, visit, next_row, next_rival, next_visit, place, key, epoch, count, before, fewest, work = cursor
    m, d = X.shape
    cost = (d + 8) * len(W)
    most_work = min(most_work, work + stride)
    if walk == SHUFFLE and order[m] != key:
        shuffle(order, key)
    made = 0
    while True:
        if next_row >= 0:
            for j in range(len(total)):
                total[j] += W[0, j] * (next_visit - visit)
            row, rival, visit = next_row, next_rival, next_visit
            if rival < 0:
                add(W, 0, X, row, 2.0 * codes[row] - 1.0, gains)  # w ← w + ηz
            else:
                add(W, codes[row], X, row, 1.0, gains)
                add(W, rival, X, row, -1.0, gains)
            while visit >= epoch * m:
                epoch, count, before = epoch + 1, 0, count
            if len(trail):
                for k in range(len(W)):
                    for j in range(d + 1):
                        trail[made, k, j] = W[k, j]
                causes[made, 0], causes[made, 1] = row, epoch
            made, count, next_visit = made + 1, count + 1, next_visit + 1
            place = 0 if walk == RESTART else place + 1

        if len(pocket) and (count <= 1 or (epoch <= pocket_epochs and (count - 1) % pocket_every == 0)):
            errors = tested = 0
            while tested < m and errors < fewest:
                value, _ = lead(W, X, tested, codes[tested])
                errors += value < 0 or (value == 0 and codes[tested] != tie_class)
                tested += 1
            work += tested * cost
            if errors < fewest:
                fewest = errors
                for k in range(len(W)):
                    for j in range(d + 1):
                        pocket[k, j] = W[k, j]

        right = 0
        while True:
            if place == m:
                if right >= m:
                    next_row = -1
                    break
                place = 0
                if walk == SHUFFLE:
                    key = int(order[m + 1])
                    shuffle(order, key)
            next_row = order[place] if walk == SHUFFLE else place
            value, next_rival = lead(W, X, next_row, codes[next_row])
            if value <= margin and (value < margin or margin > 0 or codes[next_row] != tie_class):
                break
            place, right = place + 1, right + 1
        next_visit += right
        work += (right + 2) * cost

        if next_row < 0 or made >= most_corrections or next_visit >= last_visit or work >= most_work:
            ahead = (int(next_row), next_rival, next_visit, place, key)
            return made, (int(row), rival, visit, *ahead, epoch, count, before, int(fewest), work)


def correct_together(
    stride: int, X: Any, codes: Any, gains: Any, margin: float, most: int, W: Any, total: Any
) -> tuple[int, int]:
    """The batch rule: add η × `total` to W at most `most` times, each time summing the mistakes' z anew.

    Returns how many updates were made, and how many mistakes `total` now holds.
    """
    m, d = X.shape
    most = min(most, 1 + stride // (m * (d + 8)))
    made = 0
    while True:
        if most:
            made += 1
            for j in range(d + 1):
                W[0, j] += gains[j] * total[0, j]
        for j in range(d + 1):
            total[0, j] = 0.0
        mistakes = 0
        for row in range(m):
            sign = 2.0 * codes[row] - 1.0
            if score(W, 0, X, row) * sign <= margin:
                total[0, 0] += sign * (gains[0] != 0)
                for j in range(d):
                    total[0, j + 1] += sign * X[row, j]
                mistakes += 1
        if mistakes == 0 or made >= most:
            return made, mistakes


run_corrections = Kernel(correct, score, lead, add, shuffle)
run_batches = Kernel(correct_together, score)
