import pytest

from firmware_bridge.camera.outline import Scene

_POSES = {}


@pytest.fixture(autouse=True)
def each_outline_found_once(monkeypatch):
    """Finding a card's outline is half of an enrolment, and the tests enrol the same pictures."""
    find = Scene.card

    def remembered(scene):
        picture = scene.frame.shape, hash(scene.frame.tobytes())
        if picture not in _POSES:
            _POSES[picture] = find(scene)
        return _POSES[picture]

    monkeypatch.setattr(Scene, "card", remembered)
