"""Moments of real play that the players' screen must show, each as both screens' views."""

from dataclasses import replace
from random import Random

from controller.rules.house import Drop, Jackpot, Stakes
from controller.table.terms import Level, Spread, Terms
from firmware_bridge.faces import FACES
from hw_sim.kit.stacking import stacked
from hw_sim.rig import TERMS, Rig
from hw_sim.shift.soak import Soak

JACKPOTS = (
    Jackpot("Bad beat", "bad_beat", "AAAKK", players=4),
    Jackpot("High hand", "high_hand", "full house", minutes=30),
)
WITH_JACKPOTS = replace(TERMS, jackpots=JACKPOTS, drop=Drop(100), verify_decks=False)
SPLIT = {
    1: "Ks Kd Kh 9c 9d Qs Jc",
    2: "As 2d 3h 4c 7d Td Jh",
    3: "Qh Qd 8s 5c Th 6s 9h",
    5: "2c 6h 7c 8d Js Ts 3d",
    7: "4d 5d 6c 2h Qc 3s Tc",
}
BEAT = SPLIT | {1: "9s 9h Kh 9c 9d Qs Jc", 2: "As Ad Ah Kc Kd Td Jh", 3: "Qh Qd 8s 5c Th 6s 4h"}


class Scenes(dict):
    def take(self, name, rig):
        self[name] = rig.view, rig.players_view


def start(rig, hands):
    by_face = {card.face: card for card in rig.cards()}
    rig.load([by_face[face] for face in stacked(hands, FACES, Random(0))])
    rig.key("start")


def play_until(rig, hands, stop):
    """Deal, call and show."""
    while not stop(view := rig.view):
        step = view.step
        if step.kind == "deal":
            rig.pull()
        elif step.kind == "act":
            rig.key("call")
        else:
            slot = 0 if step.slot is None else step.slot
            rig.key("key_card", card=hands[step.seat].split()[slot])


def cash_game():
    scenes = Scenes()
    with Rig(terms=WITH_JACKPOTS, name="Stud 1") as rig:
        rig.set_clock(1_800_000_000)
        rig.key("sign_in", language="en")
        for seat in SPLIT:
            rig.key("sit", seat=seat, amount=317_00)
        scenes.take("between hands", rig)
        start(rig, SPLIT)
        play_until(rig, SPLIT, lambda view: view.stub < 30 and view.step.kind == "act")
        rig.key("bet")
        rig.key("call")
        rig.key("clock")
        rig.wait(6)
        scenes.take("a called clock", rig)
        play_until(rig, SPLIT, lambda view: view.step.kind == "payout")
        scenes.take("a showdown", rig)
        rig.key("pay")
        scenes.take("after a showdown", rig)
        start(rig, BEAT)
        play_until(rig, BEAT, lambda view: view.step.kind == "floor")
        scenes.take("a bad beat", rig)
        rig.key("confirm_jackpot", amount=112_345_00)
        scenes.take("its shares", rig)
        rig.key("pay")
        scenes.take("after a bad beat", rig)
    return scenes


def tournament():
    stakes = [Stakes(100 * n, 200 * n, 400 * n, 800 * n, 100) for n in (250, 500)]
    terms = Terms(stakes[0], name="Nightly", level=1, verify_decks=False)
    levels = Level(stakes[0], 20, break_minutes=10), Level(stakes[1], 20)
    menu = (Spread(terms, ("stud_hi_lo", "razz"), 8, levels, 150_000_00),)
    scenes = Scenes()
    with Rig(terms=terms, menu=menu) as rig:
        rig.key("sign_in", language="en")
        for seat in SPLIT:
            rig.key("sit", seat=seat)
        start(rig, SPLIT)
        play_until(rig, SPLIT, lambda view: view.step.kind == "act")
        rig.key("bet")
        scenes.take("a tournament", rig)
    return scenes


def most_winners(hands):
    """The showdown with the most lines among some hands of short stacks."""
    seen = []
    with Rig(terms=replace(WITH_JACKPOTS, jackpots=JACKPOTS[1:]), seed=1) as rig:
        rig.watch_for_players(lambda: seen.append((rig.view, rig.players_view)))
        soak = Soak(rig, 1, "none")
        soak.dealer.seating.wanted = 8
        soak.run(hands)
    return {"many winners": max(seen, key=lambda views: sum(len(w.cards) for w in views[1].wins))}
