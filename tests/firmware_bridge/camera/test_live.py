import gc
import weakref

import cv2
import pytest

from firmware_bridge.camera.design import load_design
from firmware_bridge.camera.images import decode, soften
from firmware_bridge.camera.live import Camera
from firmware_bridge.camera.needs import Needs
from firmware_bridge.camera.sources import VideoFile, frame_source
from firmware_bridge.camera.terms import Framing
from firmware_bridge.camera.v4l2 import V4l2Device
from firmware_bridge.errors import BadInput, DeviceFault
from firmware_bridge.faces import FACES
from hw_sim.clock import SimClock
from tests.firmware_bridge.camera.studio import of, photo, recogniser

NEEDS = Needs.of("pull")


class Lens:
    """A frame source that shows whatever it is given."""

    needs, rate, unfit = NEEDS, 60, None
    checksum = None

    def __init__(self, design=None):
        self.clock = SimClock()
        self.camera = Camera(self, self.clock, design)

    def open(self):
        pass

    def close(self):
        pass

    def hold_focus(self):
        pass

    def read(self):
        self.clock.sleep(1 / 60)
        frame, self.frame = self.frame, None
        checksum = hash(frame.tobytes())
        self.repeated, self.checksum = checksum == self.checksum, checksum
        return frame

    def show(self, frame):
        self.frame = frame
        return self.camera.look()


@pytest.fixture
def design():
    return recogniser(Framing.CORNER).design


def test_it_will_not_open_on_part_of_a_deck():
    with pytest.raises(BadInput, match="lacks 2c 3c"):
        Lens(recogniser(Framing.CORNER, of("sh")).design)


def test_a_repeated_frame_does_not_agree_with_itself(design):
    lens, frame = Lens(design), photo(Framing.CORNER, "9c")
    assert [lens.show(frame) for _ in range(3)] == [("9c",), (), ()]


@pytest.mark.parametrize(("trouble", "divisor"), [("frozen", 1), ("dark", 20)])
def test_a_fault_outlasts_reopening_and_ends_with_a_good_frame(design, trouble, divisor):
    lens, frame = Lens(design), photo(Framing.CORNER, "9c") // divisor
    for _ in range(55):
        lens.show(frame)
    for _ in range(2):
        with pytest.raises(DeviceFault) as caught:
            [lens.show(frame) for _ in range(10)]
        assert (caught.value.device, caught.value.trouble) == ("camera", trouble)
        lens.camera.close()
        lens.camera.open()
    assert lens.show(photo(Framing.CORNER, "2h")) == ("2h",)


def test_no_frame_is_kept_or_served_in_play(design):
    lens = Lens(design)
    lens.camera.begin_aiming()
    lens.camera.end_errands()
    frame = photo(Framing.CORNER, "9c").copy()
    held = weakref.ref(frame)
    assert lens.show(frame) == ("9c",)
    del frame
    gc.collect()
    assert held() is None
    assert lens.camera.picture() is None


@pytest.mark.parametrize("view", Framing)
def test_the_set_up_picture_needs_no_design(view):
    lens, frame = Lens(), photo(view, "9c")
    lens.camera.begin_aiming()

    def picture(frame):
        assert lens.show(frame) == ()
        return lens.camera.picture()

    sharp = picture(frame)
    assert sharp.card_found
    assert decode(sharp.jpeg, cv2.IMREAD_COLOR).shape == frame.shape
    assert picture(soften(frame, 3)).focus < sharp.focus - 15
    assert picture(frame // 2).brightness == pytest.approx(sharp.brightness / 2, abs=1)
    assert picture(frame * 0 + 255).glare == 100
    assert not picture(frame * 0 + 90).card_found


def test_enrolment_by_dealing_asks_again_for_what_went_wrong(tmp_path):
    lens, path = Lens(), tmp_path / "design.json"
    lesson = lens.camera.begin_enrolment()

    def deal(asked, card):
        lens.show(photo(Framing.CORNER, card, seed=int(card != asked)))
        return lesson.drawn(asked, lens.clock.now())

    lens.show(photo(Framing.CORNER, "2c") * 0 + 90)
    assert not lesson.drawn("2c", lens.clock.now())
    assert all(deal(face, "8d" if face == "9d" else face) for face in FACES)
    assert lens.camera.finish_enrolment(path) == ("9d",)
    assert not path.exists()
    assert deal("9d", "9d")
    assert lens.camera.finish_enrolment(path) == ()
    assert not load_design(path).missing
    assert lens.show(photo(Framing.CORNER, "9d", seed=1)) == ("9d",)


def test_a_video_plays_once_at_its_own_rate(design, tmp_path):
    path, faces = tmp_path / "shoe.avi", ["As", "As", "7d", "Tc"]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 20, (240, 180))
    for face in faces:
        writer.write(photo(Framing.CORNER, face))
    writer.release()
    clock = SimClock()
    camera = Camera(frame_source(str(path), clock, NEEDS), clock, design)
    camera.open()
    assert [camera.look() for _ in range(3)] == [("As",), ("As",), ("7d",)]
    assert clock.now() == pytest.approx(0.1)
    camera.close()
    camera.open()
    assert camera.look() == ("Tc",)
    with pytest.raises(DeviceFault, match="has ended"):
        camera.look()


def test_sources_that_will_not_open(tmp_path):
    (tmp_path / "text").write_text("no video")
    sources = [
        (V4l2Device(tmp_path / "absent"), "missing"),
        (V4l2Device(tmp_path / "text"), "busy"),
        (VideoFile(tmp_path / "absent", SimClock(), NEEDS), "missing"),
        (VideoFile(tmp_path / "text", SimClock(), NEEDS), "garbled"),
    ]
    for source, trouble in sources:
        with pytest.raises(DeviceFault) as caught:
            source.open()
        assert (caught.value.device, caught.value.trouble) == ("camera", trouble)
