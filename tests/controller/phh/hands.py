"""Small hand histories of our own."""

import json

import tomli_w

# Seat 1 has the high with kings full; seats 2 and 3 tie for low.
QUARTERED = {
    "variant": "F7S/8",
    "antes": [1, 1, 1],
    "bring_in": 2,
    "small_bet": 4,
    "big_bet": 8,
    "starting_stacks": [100, 100, 100],
    "actions": [
        *["d dh p1 KcKdKh", "d dh p2 Ac2c3c", "d dh p3 Ad2d3d", "p2 pb", "p3 cc", "p1 cc"],
        *["d dh p1 Qc", "d dh p2 4h", "d dh p3 4s", "p1 cbr 4", "p2 cc", "p3 cc"],
        *["d dh p1 Qd", "d dh p2 7h", "d dh p3 7s", "p1 cc", "p2 cc", "p3 cc"],
        *["d dh p1 9c", "d dh p2 Th", "d dh p3 Ts", "p1 cc", "p2 cc", "p3 cc"],
        *["d dh p1 9d", "d dh p2 Jh", "d dh p3 Js", "p1 cc", "p2 cc", "p3 cc"],
        *["p1 sm -", "p2 sm -", "p3 sm -"],
    ],
}
QUARTERED_STACKS = [104, 98, 98]


def toml(**changes):
    return tomli_w.dumps(QUARTERED | changes)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def without_answers(source, folder):
    """A copy of a reference file with its answers taken out."""
    answers = ("finishing_stacks", "_illegal_action")
    kept = [line for line in source.read_text().splitlines() if not line.startswith(answers)]
    copy = folder / source.name
    copy.write_text("\n".join(kept))
    return str(copy)
