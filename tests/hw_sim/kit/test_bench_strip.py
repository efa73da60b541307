from contextlib import closing

import pytest

from hw_sim.kit.bench import Bench
from hw_sim.kit.bench_file import load_bench
from hw_sim.kit.station import CannotRun
from hw_sim.kit.table import Table


def test_a_strip_is_lit_from_another_process_and_left_dark(tmp_path):
    (tmp_path / "bench.toml").write_text('[lamps]\nkind = "WS2812"\nleds_per_seat = 12')
    file = load_bench(tmp_path / "bench.toml")
    with pytest.raises(CannotRun, match=r"needs lamps\.kind 74hct595, and has ws2812"):
        Bench(file, {"lamps": {"kind": "74hct595"}}, tmp_path, 0, print)

    with closing(Bench(file, {}, tmp_path, 0, print)) as bench:
        table = Table(bench, 0)
        table.seat({3: 20, 6: 20})
        table.inject("lamp-port-gone")
        table.until(lambda screen: screen.faults == {"lamps": "missing"}, 30)
        table.start()
        table.mend()
        table.until(lambda screen: not screen.faults, 30)
        assert table.lamps() == {3: {"live", "next card"}, 6: {"live"}}
    assert len(bench.lamps.colours) == 96
    assert not any(bench.lamps.lit) and not bench.lamps.complaints
