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
    ],
)
def test_a_file_that_is_no_recording(text, tmp_path):
    (tmp_path / "wire").write_text(text)
    with pytest.raises(BadInput, match="wire"):
        play_back(tmp_path / "wire")
