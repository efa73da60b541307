"""Who opened a street in version 1. A board is a hand's own upcards, four at most."""

RANKS, SUITS = "23456789TJQKA", "cdhs"
Boards = dict[int, list[str]]


def opener(boards: Boards, tied_boards: str) -> int:
    """The lowest door card, and later the best high board."""

    def claim(seat: int) -> tuple[object, int, int]:
        orders = [RANKS.index(face[0]) * 4 + SUITS.index(face[1]) for face in boards[seat]]
        if len(orders) == 1:
            return (), -orders[0], seat
        ranks = [order // 4 for order in orders]
        ranks = sorted(ranks, key=lambda rank: (ranks.count(rank), rank), reverse=True)
        sets = [ranks.count(rank) for rank in dict.fromkeys(ranks) if ranks.count(rank) > 1]
        return (sets, ranks), max(orders) if tied_boards == "suit" else -seat, seat

    return max(boards, key=claim)


def open_pairs(boards: Boards) -> frozenset[int]:
    return frozenset(seat for seat, up in boards.items() if len(up) == 2 and up[0][0] == up[1][0])


def clockwise(seats: list[int], first: int) -> list[int]:
    return sorted(seats, key=lambda seat: (seat < first, seat))
