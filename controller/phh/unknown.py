"""Whether a seat can have opened a street when some upcards are unknown."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement

from controller.rules.cards import FACES, RANKS
from controller.rules.games import Game
from controller.rules.house import House
from controller.rules.opening import claim_to_open
from controller.rules.ranking import Strength

Board = Sequence[str | None]


def may_open(
    seat: int, boards: Mapping[int, Board], seen: Collection[str], game: Game, house: House
) -> bool:
    """Whether the seat's best possible board outranks every other seat's worst possible board."""
    unseen = [face for face in FACES if face not in seen]

    def claims(of: int) -> Iterator[tuple[Strength, int]]:
        return (claim_to_open(board, of, game, house) for board in _completions(boards[of], unseen))

    best = max(claims(seat))
    return all(any(claim < best for claim in claims(rival)) for rival in boards if rival != seat)


def _completions(board: Board, unseen: Sequence[str]) -> Iterator[list[str]]:
    """Every choice of ranks for the unknown cards, in the lowest and in the highest suits left."""
    known = [card for card in board if card]
    left = {rank: [face for face in unseen if face[0] == rank] for rank in RANKS}
    for ranks in combinations_with_replacement(RANKS, len(board) - len(known)):
        counts = {rank: ranks.count(rank) for rank in ranks}
        if all(len(left[rank]) >= count for rank, count in counts.items()):
            yield known + [face for rank, count in counts.items() for face in left[rank][:count]]
            yield known + [face for rank, count in counts.items() for face in left[rank][-count:]]
