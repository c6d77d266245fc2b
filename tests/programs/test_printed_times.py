import random
import threading
from decimal import Decimal

import pytest

from pkbench_worker.child import Output
from pkbench_worker.programs import matching
from pkbench_worker.programs.manifest import Timing
from pkbench_worker.programs.printed_times import PrintedTime
from pkbench_worker.sampling import CaseError

TOOK = r"took (\S+) s"
NARROW = r"took ([0-9.]+)"
WHOLE = r"took (.+)"


def seconds(pattern, *ranks, unit="s", **fields):
    outputs = [Output(text, speaker=f"rank {rank}") for rank, text in enumerate(ranks)]
    return PrintedTime("run", Timing(pattern=pattern, unit=unit, **fields)).read_ns(outputs, 1) / 1e9


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("7e-05", 7e-5),
        ("0.12D+01", 1.2),
        (".5", 0.5),
        ("2.", 2),
        ("1,95", 1.95),
        ("0,125", 0.125),
        ("1.234", 1.234),
        ("5,894,227", 5894227),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("12,34,567", 1234567),
        ("1'234", 1234),
        ("1_000", 1000),
        ("1\u202f234,5", 1234.5),
        ("800ms", 0.8),
        ("1.5 \u00b5s", 1.5e-6),
        ("3 Milliseconds.", 0.003),
        ("1m30.5s", 90.5),
        ("2 min, 3 s", 123),
        ("1:02.5", 62.5),
        ("1:00:03", 3603),
        ("PT1M1.5S", 61.5),
        ("(1.5s)", 1.5),
        ("+1.5 s", 1.5),
        ("1.5 [ms]", 1.5e-3),
        ("1.5 \u00b1 0.1 ms", 1.5e-3),
        ("1.5 Millisekunden", 1.5e-3),
        ("1.5 useconds", 1.5e-6),
        ("1.5 \ufffds", 1.5e-6),
        ("1 day, 0:00:01.5", 86401.5),
        ("1-00:00:03", 86403),
        ("\x1b[1;32m1.25\x1b[0m", 1.25),
        ("1.25\r", 1.25),
    ],
)
def test_ordinary_ways_of_printing_are_read(printed, expected):
    assert seconds(WHOLE, f"took {printed}\n") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("pattern", "printed", "expected"),
    [
        (r"^took (\S+) s$", "took 0.1 s\rtook 0.2 s\rtook 1.25 s\r\nsum 42\r\n", 1.25),
        (r"took (\S+) s\r$", "took 1.25 s\r\n", 1.25),
        (NARROW, "took 1.5 seconds on 4 threads", 1.5),
        (NARROW, "took 1.5.", 1.5),
        (NARROW, "took 1.5, 4 threads", 1.5),
        (r"^\d+,(\d+),", "4,250,17", 250),
        (r"([\d.]+) s", "threads 4 250 s", 250),
        (r"\(s\): (\S+)", "Rate (MB/s): 9.5 Avg time (s): 0.25", 0.25),
        (r": (\S+)", "Time (min): 0.25", 0.25),
        (r"avg (\d+)", "avg 12 min 3 max 15", 12),
        (r"^(\d+\.\d+)$", "0.25\n42\n", 0.25),
        (TOOK, "." * 200_000 + "\ntook 2 s", 2),
        (r"(\S+) s", "." * 200_000 + "\n2 s", 2),
    ],
    ids=range(13),
)
def test_what_stands_beside_a_time_is_left_alone(pattern, printed, expected):
    assert seconds(pattern, printed) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("pattern", "printed", "cause"),
    [
        (r"([0-9.]+) s", "7e-05 s", "cuts a number or its unit: rank 0 printed '7e-05"),
        (NARROW, "took 1.5e-3 s", "cuts a number"),
        (NARROW, "took 1,95 s", "cuts a number"),
        (NARROW, "took 800ms", "cuts a number or its unit: rank 0 printed '800ms'"),
        (NARROW, "took 2 minutes", "cuts a number or its unit"),
        (NARROW, "took 1:30", "cuts a number"),
        (NARROW, "took 1.5 +/- 0.1 ms", "cuts a number or its unit"),
        (r": (\S+)", "Time (ms): 1.5", "cuts a number or its unit: rank 0 printed '1.5 ms'"),
        (r"([\d.]+) s", "took <1 s", "cuts a number"),
        (r"(\d+:\d+:\d+)", "2 days, 0:00:01", "cuts a number"),
        (r"took (\d+)", "took 1.9 s", "cuts a number"),
        (r"(\d+) s", "took 1,234,567 s", "cuts a number"),
        (r"([\d.]+)s", "real 1m30.5s", "cuts a number"),
        (r"([\d.]+) s", "took -1.5 s", "cuts a number"),
        (r"took .*(\d+\.\d+) s", "took 12.5 s", "cuts a number"),
        (r"(\S+) s", "2 s\n100 steps", "cuts the word"),
        (TOOK, "took 1.5 s\ntook 800 ms", "printed 'took 800 ms', which"),
        (r"took ([\d.]+) s", "took 1.5 s\ntook 2e+01 s", "printed 'took 2e+01 s', which"),
        (TOOK, "took 1,234 s", "may be 1234 or 1.234; beside the pattern, write decimal: point"),
        (TOOK, "took 0.00 s", "more work"),
        (TOOK, "took nan s", "not a number"),
        (TOOK, "took 1e400 s", "likely size"),
        (WHOLE, "took 1 s 2 s", "more than one time"),
        (TOOK, "done", "nothing matches"),
    ],
)
def test_a_cut_or_ambiguous_time_is_named(pattern, printed, cause):
    with pytest.raises(CaseError) as failure:
        seconds(pattern, printed)
    assert cause in str(failure.value)


def test_the_manifest_settles_what_is_ambiguous():
    assert seconds(TOOK, "took 1,234 s", decimal="point") == pytest.approx(1234)
    assert seconds(TOOK, "took 1,234 s", decimal="comma") == pytest.approx(1.234)
    assert seconds(TOOK, "took 1.234 s", decimal="comma") == pytest.approx(1234)
    assert seconds(NARROW, "took 1,95", exact=True) == pytest.approx(1)


def test_dots_that_part_thousands_in_one_run_are_no_decimal_point_in_another():
    reader = PrintedTime("run", Timing(pattern=r"(\S+) ns", unit="ns"))
    assert reader.read_ns([Output("1.788.454 ns")], 1) == 1788454
    with pytest.raises(CaseError, match="decimal: comma"):
        reader.read_ns([Output("894.227 ns")], 1)


@pytest.mark.parametrize(
    ("printed", "per_s"), [("2500", 2500), ("2.5k/s", 2500), ("3 MB/s", 3e6), ("2 KiB/s", 2048), ("120 ops/min", 2)]
)
def test_a_rate_may_have_its_own_prefix_and_period(printed, per_s):
    assert seconds("rate (.+)", f"rate {printed}", unit="/s") == pytest.approx(1 / per_s)


def test_a_rate_without_its_prefix_is_refused():
    with pytest.raises(CaseError, match="cuts a number or its unit"):
        seconds(r"rate ([\d.]+)", "rate 2.5M/s", unit="k/s")


def test_the_time_is_each_ranks_last_and_then_the_slowest():
    assert seconds(TOOK, "took 9 s\ntook 2 s", "took 0.1 s", "took 0.00 s", "only a helper") == pytest.approx(2)
    assert seconds(r"(\S+) keys", "100 keys", "50 keys", unit="/s") == pytest.approx(1 / 50)
    with pytest.raises(CaseError, match="rank 1 printed 'took 2 min'"):
        seconds(TOOK, "took 50 s", "took 2 min")


@pytest.mark.parametrize("line", ["rank {} took {} s", "[Thread #{}] took {} s", "took {1} s on process {0}"])
def test_one_output_may_speak_for_every_rank_or_thread(line):
    printed = "\n".join(line.format(*one) for one in [(0, 9), (1, 8), (0, 2.0), (1, 0.1)])
    assert seconds(TOOK, printed) == pytest.approx(2)
    assert seconds(TOOK, printed + "\nall took 2.5 s") == pytest.approx(2.5)


def test_no_pattern_and_format_give_a_wrong_time():
    """A pair may be refused, but what is read is what was meant."""
    draw, read = random.Random(14), 0
    formats = ["{:.3f}", "{:.6f}", "{:e}", "{:.2E}", "{:g}", "{:.0f}", "{:,.2f}", "{:_.1f}"]
    units = {"s": 1, "sec": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60}
    groups = [r"(\S+)", r"([0-9.]+)", r"(\d+)", r"(\d+\.\d+)", r"([\d,.]+)", r"([\d.eE+-]+)", r"(.+)"]
    for _ in range(1500):
        number, unit = draw.choice(formats).format(10 ** draw.uniform(-1, 7)), draw.choice(list(units))
        meant = float(Decimal(number.replace(",", ""))) * units[unit]
        if draw.random() < 0.2 and "," not in number:
            number = number.replace(".", ",")
        printed = f"took {number}{draw.choice(['', ' '])}{unit}\n"
        pattern = draw.choice(["took {}", "took {} ?s", "{} ?m?s", r"took {} ?\w+$"]).format(draw.choice(groups))
        try:
            found = seconds(pattern, printed)
        except CaseError:
            continue
        read += 1
        assert found == pytest.approx(meant), (pattern, printed)
    assert read > 200


def test_a_search_that_would_never_end_fails_and_lets_other_threads_run(monkeypatch):
    monkeypatch.setattr(matching, "_SEARCH_S", 0.3)
    done, beats = threading.Event(), []

    def beat():
        while not done.wait(0.001):
            beats.append(1)

    heart = threading.Thread(target=beat)
    heart.start()
    try:
        with pytest.raises(CaseError, match="begin the pattern with fixed text"):
            seconds(r"(\S+) s", "-+" * 500_000 + "\n2 s")
    finally:
        done.set()
        heart.join()
    assert len(beats) > 5
