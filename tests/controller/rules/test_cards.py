from controller.rules import cards
from firmware_bridge import faces


def test_the_rules_and_the_shoe_spell_the_same_faces():
    assert cards.FACES == faces.FACES
