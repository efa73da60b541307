"""Play hands twice, with other hidden cards: `python -m tests.trust.pairs --pairs 1000`.

The dealer makes wrong guesses at the proofs, at one seventh card, and at hands that are then
mucked. Each is another seat's hole card in one hand, and some other card in its twin. Every third
dealer is careless, so that keyed cards are compared with reads that have shifted.

With `--seat-readers`, down cards rest on the spots, and copied tags are held over them. A copy is
of the same tag in both hands, so the real card may be in the stub in one, and held in the other.

The players' screen is compared too, even while the floor has the hidden cards open afterwards.

Clocks are simulated and start alike, so the two must agree to the byte. When each thing left the
controller is compared too, and reported apart.

A camera finds some faces harder than others, so with `--camera` a pair may also part where the shoe
reads a card in one hand and not in the other. Such pairs are listed as `read_otherwise`, and are
compared up to that point. tests/trust/faces.py measures it for each face. A camera may also take a
frame longer over a face. Such pairs are listed as `read_later`. From there on a blinking lamp is at
another point of its blink, so only what each lamp is asked to do is compared. A high hand's clock
would be at another point too, so a camera's pairs have only the bad beat.
"""

import argparse
import json
import logging
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import replace
from random import Random
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

from controller.display import players
from controller.display.wire import view_bytes
from controller.reports.export import export
from controller.reports.recall import frames
from controller.reports.report import report
from controller.rules.house import Jackpot
from controller.table import facts, proof
from controller.table.terms import Terms
from firmware_bridge.faces import FACES
from firmware_bridge.signals import Draw, Stray
from hw_sim.rig import Rig, offer
from hw_sim.seat_readers import EVERY_SPOT
from hw_sim.shift.careless_soak import CarelessSoak
from hw_sim.shift.rooms import drawn_terms
from hw_sim.shift.soak import MISTAKES, Soak
from tests.controller.journal.samples import stored

READERS = ("pn532", "cr95hf", "acr122u")
# Most hands qualify, so any early hint of a jackpot would differ between twins.
JACKPOTS = (
    Jackpot("Beat", "bad_beat", "one pair"),
    Jackpot("High", "high_hand", "one pair", minutes=5),
)


class Heard(NamedTuple):
    doubt: str | None
    at: float
    left: int


class Tabled(Exception):
    pass


class Hand:
    """One hand at a new table, and all that left the controller during it, in order."""

    def __init__(
        self, seed, shoes, lamps, swaps=None, until_tabled=False, spots=(), cards_only=False
    ):
        self.left = []
        self.heard = []  # what the shoe made of each card, when, and how much had left by then
        self.seen = set()  # every face that was ever up on the felt
        self.at_first_show = None
        chance = Random(seed)
        terms = replace(drawn_terms(chance), verify_decks=False)
        if cards_only:
            terms = Terms(terms.stakes, house=terms.house, verify_decks=False, cards_only=True)
        shoe, layout = chance.choice(shoes), chance.choice(["pull", "mouth"])
        terms = replace(terms, jackpots=JACKPOTS[:1] if shoe == "camera" else JACKPOTS)
        with (
            patch("hw_sim.rig.time", SimpleNamespace(time=lambda: 2e9)),
            self._logging(),
            Rig(shoe, terms, lamps=lamps, layout=layout, seed=seed, spots=spots) as self.rig,
            suppress(Tabled),
        ):
            self.soak = self._soak(seed)
            self._tap(swaps or {}, until_tabled)
            self._turn_as_a_live_table_does()
            self._play(chance)

    def _turn_as_a_live_table_does(self):
        """At each signal, and as a clock shows another second."""
        rig, second = self.rig, True

        def ring():
            nonlocal second
            second = True

        def between_steps():
            nonlocal second
            if rig.on and (second or not rig.controller.idle):
                rig._turn()
                if second:
                    second = False
                    rig.clock.call_later(rig.controller.to_next_second + 1e-6, ring)

        rig.sim.between_steps = between_steps

    def _recorder(self, channel):
        return lambda what: self.left.append((channel, self.rig.clock.now(), what))

    @contextmanager
    def _logging(self):
        root, handler = logging.getLogger(), logging.Handler()
        handler.emit = lambda record: self.left.append(("log", 0, handler.format(record)))
        with patch.object(root, "handlers", [handler]):
            loggers = {logger: logger.level for logger in (root, logging.getLogger("doorcard"))}
            for logger in loggers:
                logger.setLevel(1)
            try:
                yield
            finally:
                for logger, level in loggers.items():
                    logger.setLevel(level)

    def _tap(self, swaps, until_tabled):
        rig, felt = self.rig, self.soak.dealer.felt
        cards, press, table = rig.cards, rig.press, felt.table
        hardware = rig.sim.hardware
        emit, light = hardware._emit, hardware.show

        def swapped(deck=None):
            by_face = {card.face: card for card in cards(deck)}
            return [by_face[swaps.get(face, face)] for face in by_face]

        def answered(request):
            self._recorder("answer")(refusal := press(request))
            return refusal

        def heard(signal):
            if isinstance(signal, Draw | Stray):
                doubt = signal.doubt if isinstance(signal, Draw) else "stray"
                self.heard.append(Heard(doubt, rig.clock.now(), len(self.left)))
            emit(signal)

        def lit(lamps):
            self._recorder("lamps asked")(lamps)
            light(lamps)

        def shown(view):
            self.seen |= felt.seen
            self._recorder("page")(view_bytes(view))

        def tabling(seat):
            if until_tabled:
                raise Tabled
            self.at_first_show = self.at_first_show or (len(self.left), self.seen | felt.seen)
            table(seat)

        rig.cards, rig.press, felt.table = swapped, answered, tabling
        hardware._emit, hardware.show = heard, lit
        rig.watch(shown, self._recorder("refusal"))
        rig.watch_for_players(self._see_the_players_screen)
        rig.sim.lamps.history = SimpleNamespace(append=self._recorder("lamps"))
        rig.sim.lamps.on_write = lambda data, rate: self._recorder("strip")(data)
        rig.sim.pins.buzzer_history = SimpleNamespace(append=self._recorder("buzzer"))

    def _see_the_players_screen(self):
        self._recorder("players")(players.view_bytes(self.rig.players_view))

    def _soak(self, seed):
        return Soak(self.rig, seed, "none")

    def _play(self, chance):
        rig, soak = self.rig, self.soak
        soak.dealer.seating.wanted = chance.randint(2, 8)
        undo = MISTAKES["wrong_key"]._replace(odds=0.5)
        soak._due = [undo, *chance.sample(list(MISTAKES.values()), 6)]
        if rig.spots:
            self._hold_copies(Random(chance.random()))
        soak.play_hand()
        self._recorder("entries")(rig.journal.head().partition("-")[0])
        self.seen |= soak.dealer.felt.seen
        export(rig.data, rig.data / "out.phhs")
        self._recorder("export")((rig.data / "out.phhs").read_bytes())
        self._recorder("recall")(frames(rig.journal.hand(1)))
        self._recorder("report")(repr(report(rig.data)).replace(rig.journal.head(), ""))
        self.hidden = rig.journal.hidden_cards(1)
        self._open_the_hidden_cards()

    def _open_the_hidden_cards(self):
        """The dealer's screen differs from here on, and nothing else may."""
        start = len(self.left)
        for key in "recall", "hidden", "back":
            if key != "back" or offer(self.rig.view, key):  # a void hand may have one frame
                self.rig.key(key)
            self._see_the_players_screen()
        assert self.rig.view.banner
        self.rig.wait(2)
        self.left[start:] = [each for each in self.left[start:] if each[0] != "page"]

    def _hold_copies(self, chance):
        step = self.soak.step

        def after_a_copy():
            if self.rig.view.stub is not None and chance.random() < 0.2:
                self.soak.faults["copied_tag"] += 1
                self.soak.dealer.clean = False
                self.soak.dealer.landings.hold_a_copy()
            step()

        self.soak.step = after_a_copy


class GuessedHand(Hand):
    """A twin is given the guesses of the first hand, and repeats them."""

    def __init__(self, seed, *table, guesses=None, **how):
        self.guesses = []  # each with the reads that it must not match
        self._to_guess = None if guesses is None else [guess for guess, _ in guesses]
        super().__init__(seed, *table, **how)

    def _soak(self, seed):
        soak = CarelessSoak(self.rig, seed, "dealer") if seed % 3 == 2 else super()._soak(seed)
        self._guess_now_and_then(soak.dealer, Random(seed))
        return soak

    def _guess_now_and_then(self, dealer, chance):
        key_card, show_or_muck = dealer.key_card, dealer.show_or_muck

        def after_a_guess():
            step, felt = dealer.view.step, dealer.felt
            if step.proof and not step.details[1:] and chance.random() < 0.3:
                self._guess(lambda place: place == dealer.asked_place())
            elif "last down" in step.words.template and not felt.mistapped_at:
                felt.mistapped_at.add(step.seat)
                self._guess(lambda place: place.street in (3, 7))
                return  # it is asked for again before the payout
            key_card()

        def guess_and_muck():
            seat = dealer.view.step.seat
            if not dealer.offered("muck") or seat in dealer.felt.tabled or chance.random() < 0.5:
                show_or_muck()
                return
            for _ in range(chance.randint(1, 3)):
                if proof.hole_cards_proved(self.rig.controller._recorder.table.deal, seat):
                    self._guess(lambda place: place.seat == seat)
            if dealer.view.step.kind == "floor":
                dealer.key("overrule")
            dealer.felt.mucked.append(seat)
            dealer.key("muck")

        dealer.key_card, dealer.show_or_muck = after_a_guess, guess_and_muck

    def _guess(self, compared_with):
        dealer, table = self.soak.dealer, self.rig.controller._recorder.table
        reads = {table.reads.get(n) for p, n in table.deal.felt.lies.items() if compared_with(p)}
        holes = [card.face for place, card in dealer.felt.cards.items() if place.facing == "down"]
        wrong = [face for face in [*holes, *FACES] if face not in reads | dealer.felt.seen]
        guess = self._to_guess.pop(0) if self._to_guess else wrong[0]
        self.guesses.append((guess, reads))
        dealer.felt.mistapped.add(guess)
        dealer.clean = False
        dealer.key("key_card", card=guess)

    def _play(self, chance):
        super()._play(chance)
        journal = stored(self.rig.data)
        self.misses = {
            "missed_proofs": sum(isinstance(f, facts.ProofMissed) for f in journal),
            "missed_hole_cards": sum(isinstance(f, facts.HoleCardMissed) for f in journal),
            "failed_checks": sum(
                isinstance(f, facts.CardChecked) and not f.agrees for f in journal
            ),
        }


def other_hidden_cards(seen, chance, guesses=()):
    """Every card that was not seen becomes another such card, and each wrong guess stays wrong."""
    unseen = [face for face in FACES if face not in seen]
    for _ in range(1000):
        chance.shuffle(unseen)
        swaps = dict(zip(unseen, unseen[1:] + unseen[:1], strict=True))
        if all(swaps.get(read) != guess for guess, reads in guesses for read in reads):
            return swaps
    # Nearly every unseen card was compared with a guess, so the guessed cards stay where they are.
    return other_hidden_cards(seen | {guess for guess, _ in guesses}, chance)


def twin_of(hand, seen, chance, seed, shoes, lamps, **how):
    swaps = other_hidden_cards(seen, chance, hand.guesses)
    return GuessedHand(seed, shoes, lamps, swaps, guesses=hand.guesses, **how)


def differences(one, other):
    """The first channel on which something else left, and the longest shift of the same thing."""
    shift = 0
    for (channel, at, what), (twin, then, same) in zip(one, other, strict=False):
        if (channel, what) != (twin, same):
            return channel, shift
        shift = max(shift, abs(at - then))
    return None if len(one) == len(other) else "length", shift


def parting(one, other, by):
    """How much had left when the shoe's two reports first differed in this field, if they did."""
    for ours, theirs in zip(one.heard, other.heard, strict=False):
        if getattr(ours, by) != getattr(theirs, by):
            return min(ours.left, theirs.left)
    return None


def without_blinks(left, start):
    return [each for n, each in enumerate(left) if n < start or each[0] not in ("lamps", "strip")]


def compare(seeds, shoes=READERS, lamps="74hct595", **table):
    counts, mistakes, leaks, shifts = Counter(), Counter(), [], {}
    read_otherwise, read_later = [], []
    for seed in seeds:
        chance = Random(seed)
        hand = GuessedHand(seed, shoes, lamps, **table)
        twin = twin_of(hand, hand.seen, chance, seed, shoes, lamps, **table)
        twins = [(twin, None)]
        counts.update(pairs=1, hole_cards_differed=hand.hidden != twin.hidden)
        counts.update(guesses=len(hand.guesses), **hand.misses)
        if hand.at_first_show:  # the cards that were tabled in the end are secret until then, too
            length, seen = hand.at_first_show
            early = twin_of(hand, seen, chance, seed, shoes, lamps, until_tabled=True, **table)
            twins.append((early, length))
            counts.update(pairs_until_tabled=1)
        kind, found = hand.rig.sim.kind, []
        for other, length in twins:
            if kind == "camera" and (parted := parting(hand, other, "doubt")) is not None:
                read_otherwise.append(seed)
                length = parted
            ours, theirs = hand.left[:length], other.left
            if kind == "camera" and (delayed := parting(hand, other, "at")) is not None:
                read_later.append(seed)
                ours, theirs = without_blinks(ours, delayed), without_blinks(theirs, delayed)
            found.append(differences(ours, theirs[: len(ours)] if length else theirs))
        leaks += [f"seed {seed}: {channel}" for channel, _ in found if channel]
        if shift := max(shift for _, shift in found):
            together = ", two cards at once" if hand.soak.faults["two_cards_at_once"] else ""
            shifts[f"seed {seed}: {kind}{together}"] = round(shift * 1000, 1)
        counts.update(what[0] for what in hand.left)
        mistakes += hand.soak.faults
        if sys.stderr.isatty():
            print(counts["pairs"], "pairs", end="\r", file=sys.stderr)
    return {
        **counts,
        "mistakes": mistakes,
        "leaks": leaks,
        "read_otherwise": read_otherwise,
        "read_later": read_later,
        "shifts_ms": shifts,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first pair")
    parser.add_argument("--camera", action="store_true", help="in place of the RFID readers")
    parser.add_argument("--lamps", default="74hct595", help="with ws2812, each byte is compared")
    parser.add_argument("--seat-readers", action="store_true")
    parser.add_argument("--cards-only", action="store_true")
    flags = parser.parse_args()
    result = compare(
        range(flags.seed, flags.seed + flags.pairs),
        ["camera"] if flags.camera else READERS,
        flags.lamps,
        spots=EVERY_SPOT if flags.seat_readers else (),
        cards_only=flags.cards_only,
    )
    print(json.dumps(result))
    sys.exit(bool(result["leaks"]))
