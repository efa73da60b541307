from pathlib import Path

import pytest
import typer

from firmware_bridge.errors import BadInput, DeviceFault
from hw_sim.cli.device import playback, record
from hw_sim.recording import Diverged, Recorder, play_back
from tests.firmware_bridge.readers.rigs import READERS, rig


def session(kind, path):
    bench = rig(kind)
    reader = Recorder(kind, bench.transport, bench.clock, path)
    reader.open()
    reader.look()
    bench.field.append(bench.cards[0])
    reader.look()
    for fault in "reader-dead", "unplugged":
        bench.chip.faults = {fault}
        with pytest.raises(DeviceFault):
            reader.look()
    bench.chip.faults.clear()
    reader.open()
    reader.look()
    return bench.cards[0].tag


@pytest.mark.parametrize("kind", READERS)
def test_a_session_plays_back_with_its_faults(kind, tmp_path):
    path = tmp_path / "wire.jsonl"
    tag = session(kind, path)
    assert path.stat().st_mode & 0o777 == 0o600
    calls = play_back(path)
    expected = [None, [], [tag], "mute", "missing", None, [tag]]
    assert [call.now for call in calls] == [call.then for call in calls] == expected
    assert tag not in repr(calls)


def test_the_replies_really_pass_through_the_driver(tmp_path, capsys):
    path = tmp_path / "wire.jsonl"
    tag = session("pn532", path)
    head, _, tail = path.read_text().rpartition("07" + tag)
    path.write_text(f"\ufeff{head}07{tag[:-1]}f{tail}\n", newline="\r\n")
    with pytest.raises(typer.Exit) as caught:
        playback(path)
    assert caught.value.exit_code == 1
    assert capsys.readouterr().out.endswith(f"garbled (was {tag})\n")
    path.write_text(path.read_text().replace("d44a02", "d44a01"))
    with pytest.raises(Diverged):
        play_back(path)


@pytest.mark.parametrize(
    ("kind", "asks"),
    [
        ("pn532", "> InListPassiveTarget: up to 2 of type A  [00 00 ff 04 fc d4 4a 02 00 e0 00]"),
        ("cr95hf", "> SendRecv: inventory  [04 03 26 01 00]"),
        ("acr122u", "> InListPassiveTarget: up to 2 of type A  [6f 09"),
    ],
)
def test_playback_names_the_frames(kind, asks, tmp_path, capsys):
    tag = session(kind, tmp_path / "wire.jsonl")
    with pytest.raises(typer.Exit) as caught:
        playback(tmp_path / "wire.jsonl")
    printed = capsys.readouterr().out
    assert caught.value.exit_code == 0
    assert printed.index(asks) < printed.index(f"reply: tag {tag}") < printed.index("  mute\n")
    assert "DAMAGED" not in printed


def test_a_recording_of_the_first_release_still_plays(capsys):
    with pytest.raises(typer.Exit) as caught:
        playback(Path(__file__).parents[1] / "fixtures/recording-v1.jsonl")
    printed = capsys.readouterr().out
    assert caught.value.exit_code == 0
    assert "< GetFirmwareVersion reply: PN532 v1.6" in printed


def test_a_port_is_recorded_in_real_time_and_no_file_is_overwritten(tmp_path):
    bench = rig("pn532", tmp_path / "port")
    bench.field.append(bench.cards[0])
    path = tmp_path / "wire.jsonl"
    record("pn532", path, bench.server.port, 0.5)
    with pytest.raises(FileExistsError):
        record("pn532", path, bench.server.port, 0.5)
    bench.server.close()
    calls = play_back(path)
    assert all(call.now == call.then for call in calls)
    assert [bench.cards[0].tag] in [call.now for call in calls]


def test_a_mistyped_port_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(DeviceFault, match="There is no reader"):
        record("pn532", tmp_path / "wire.jsonl", str(tmp_path / "port"), 0.5)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"version": 2, "reader": "pn532"}',
        '{"version": 1, "reader": "pn999"}',
        '{"version": 1, "reader": "pn532"}\n[0, "sent", "xy"]',
        '{"version": 1, "reader": "pn532"}\n[0, "opened", "00"]',
        '{"version": 1, "reader": "pn532"}\n[0, "look", null]\n[0, "outcome", [1]]',
    ],
)
def test_a_file_that_is_no_recording(text, tmp_path):
    (tmp_path / "wire").write_text(text)
    with pytest.raises(BadInput, match="wire"):
        play_back(tmp_path / "wire")
