"""The hand that most scenarios deal, at $4/$8 with a $1 ante, and an obedient dealer."""

HANDS = {
    1: "Ks Kd Kh 9c 9d Qs Jc",  # kings full, and the best board on every street
    2: "As 2d 3h 4c 7d Td Jh",  # a seven low, and the bring-in
    3: "Qh Qd 8s 5c Th 6s 9h",  # a pair of queens
}
HOLE = {"Ks", "Kd", "As", "2d", "Qh", "Qd"}
SEVENTH = {"Jc", "Jh", "9h"}
THIRD = "Ks As Qh Kd 2d Qd Kh 3h 8s"  # as they leave the shoe
FOURTH = f"{THIRD} ?? 9c 4c 5c"
SIXTH = f"{FOURTH} ?? 9d 7d Th ?? Qs Td 6s"
STACKS = {1: 100, 2: 100, 3: 100}
CHECKED_DOWN = {1: 102, 2: 101, 3: 97}  # a pot of $9, and the odd chip goes to high


def shown(street, felt=HANDS):
    """The hands as the screen must have them once this street is out."""
    return {
        seat: " ".join(c if 2 <= n < 6 else "--" for n, c in enumerate(cards.split()[:street]))
        for seat, cards in felt.items()
    }


def asked(table):
    """The seat and slot of the card to key, and whether it is a proof."""
    screen = table.screen
    assert screen.kind == "key_card", screen
    return screen.seat, screen.view["step"]["slot"], screen.proof


def keyed(table):
    """Each card that is on the screen as keyed by hand."""
    return {c["face"] for seat in table.screen.view["seats"] for c in seat["cards"] if c["keyed"]}


def follow(table, felt=HANDS):
    """Do what the screen asks about the cards, until it asks for something else.

    `felt` is where the cards really lie, for any that must be keyed.
    """
    for _ in range(40):
        screen = table.screen
        match screen.kind:
            case "deal":
                table.deal()
            case "ruling":
                table.press("next")
            case "key_card":
                card = felt[screen.seat].split()[screen.view["step"]["slot"]]
                table.press("key_card", card=card)
            case _:
                return
    raise AssertionError("The screen goes round in circles")


def all_in_for(table, amount):
    """For a player whose recorded stack is far larger, so that the table asks again."""
    table.press("all_in_for", amount=amount)
    table.press("amount_is_right")


def call_round(table):
    while table.screen.kind == "act":
        table.press("call")


def up_to(table, street, cards=HANDS, stacks=STACKS):
    """Begin a hand, and check and call until this street is due."""
    table.seat(stacks)
    table.start(cards)
    for _ in range(3, street):
        table.deal()
        call_round(table)


def betting_on(table, street, cards=HANDS, stacks=STACKS):
    up_to(table, street, cards, stacks)
    table.deal()


def to_showdown(table, felt=HANDS):
    follow(table, felt)
    while table.screen.kind == "act":
        call_round(table)
        follow(table, felt)


def to_payout(table, felt=HANDS):
    to_showdown(table, felt)
    while table.screen.kind == "show":
        table.press("show")
        follow(table, felt)
    assert table.screen.kind == "payout"


def finish(table, felt=HANDS):
    """Check and call to the end, show every hand and pay. Returns the stacks."""
    to_payout(table, felt)
    table.press("pay")
    return table.screen.stacks


def quick_hand(table):
    """Seat 2 brings in and takes the antes."""
    table.start(HANDS)
    table.deal()
    table.play("2 brings in, 3 folds, 1 folds")
    table.press("pay")
