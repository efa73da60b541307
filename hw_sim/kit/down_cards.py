"""Which down cards each seat really holds, so that the kit can key a hand that is shown."""

from collections.abc import Mapping, Sequence

from hw_sim.kit.screen import Screen

HOLES, UPCARDS, SEVENTH = (0, 1), range(2, 6), 6  # slots
BURNS = {"burn_missed": 0, "burn_doubled": 2}


class DownCards:
    """Follows each card to where the rules send it, whatever the shoe counted."""

    def __init__(self) -> None:
        self._dealt: list[str | None] = []  # in the order of drawing; None is a gap to be filled
        self._last_burns = 1  # how many cards were burned before seventh street
        self._astray: set[int] = set()  # seats with swapped cards, which only the test knows

    def drawn(self, face: str) -> None:
        gap = self._dealt.index(None) if None in self._dealt else len(self._dealt)
        self._dealt[gap : gap + 1] = [face]

    def pushed_back(self, face: str) -> None:
        self._dealt = [card for card in self._dealt if card != face]

    def reported(self, key: str, answers: Mapping[str, object], screen: Screen) -> None:
        """Follow a ruling that changes whose card is whose. `screen` is where it was pressed."""
        offer = screen.offer(key) or {}
        if key == "boxed":
            draws_ago = len(offer["asks"][0]["options"]) - int(str(answers["draw"]))
            del self._dealt[-min(draws_ago, len(self._dealt))]
        elif key in BURNS and answers.get("acted") and _dealt_to([screen], SEVENTH):
            self._last_burns = BURNS[key]
        elif key == "uphold" and offer["asks"]:
            self._astray |= {int(str(answers["seat"])), int(str(answers["other"]))}

    def reshuffled(self, faces: Sequence[str], screens: Sequence[Screen]) -> None:
        """Remove reshuffled cards. One of the current street leaves a gap for its replacement."""
        street = self._after_the_upcards(screens)
        earlier = [card for card in self._dealt[:street] if card not in faces]
        self._dealt = earlier + [None if card in faces else card for card in self._dealt[street:]]

    def asked_for(self, screen: Screen, screens: Sequence[Screen], drawn: list[str]) -> str | None:
        """The card that the screen asks for. None if only the test knows it, or keyed it wrong."""
        step, down = screen.view["step"], self._by_place(screens)
        was = _last_face(screens, screen.seat, step["slot"])
        if step["facing"] == "down":
            tabled = screen.view["seats"][step["seat"] - 1]["cards"][0]["up"]
            was = was if tabled else None
            card = down.get((step["seat"], step["slot"]), was)
        else:
            on_screen = " ".join(screen.cards.values()).split()
            card = was if was in {*drawn} - {*down.values(), *on_screen} else None
        return card if was in (None, card) else None

    def _by_place(self, screens: Sequence[Screen]) -> dict[tuple[int, int], str | None]:
        """The down cards by seat and slot. `screens` are all the screens of this hand."""
        seats = _dealt_to(screens, 0)
        cards: dict[tuple[int, int], str | None] = {}
        for n, seat in enumerate(seats):
            three = self._dealt[n : 3 * len(seats) : len(seats)]
            door = _last_face(screens, seat, UPCARDS[0])  # the third card, unless one was exposed
            holes = [card for card in three if card != door]
            cards |= {(seat, slot): card for slot, card in zip(HOLES, holes, strict=False)}
        after_the_burn = self._dealt[self._after_the_upcards(screens) + self._last_burns :]
        sevenths = zip(_dealt_to(screens, SEVENTH), after_the_burn, strict=False)
        cards |= {(seat, SEVENTH): card for seat, card in sevenths}
        return {place: card for place, card in cards.items() if place[0] not in self._astray}

    def _after_the_upcards(self, screens: Sequence[Screen]) -> int:
        up = {_last_face(screens, seat, slot) for seat in _dealt_to(screens, 0) for slot in UPCARDS}
        return max((n + 1 for n, card in enumerate(self._dealt) if card and card in up), default=0)


def _last_face(screens: Sequence[Screen], seat: int | None, slot: int) -> str | None:
    """The face that the screen last had in a place. With no seat, that is the common card."""
    for screen in reversed(screens):
        cards = screen.view["seats"][seat - 1]["cards"][slot:] if seat else [screen.view["common"]]
        if cards and cards[0] and cards[0]["face"]:
            return str(cards[0]["face"])
    return None


def _dealt_to(screens: Sequence[Screen], slot: int) -> list[int]:
    seats = (seat for screen in screens for seat in screen.view["seats"])
    return sorted({seat["number"] for seat in seats if len(seat["cards"]) > slot})
