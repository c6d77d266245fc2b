import pytest

from pkbench_worker.child import Output
from pkbench_worker.programs.checks import agree, digest_of, printed_result
from pkbench_worker.programs.manifest import Check
from pkbench_worker.sampling import CaseError

SUM = {"pattern": r"sum (\S+)"}
PASSED = {"pattern": r"check (\S+)", "equals": "PASSED"}


def result(fields, *ranks):
    return printed_result(Check(**fields), [Output(text, speaker=f"rank {rank}") for rank, text in enumerate(ranks)])


@pytest.mark.parametrize(
    ("fields", "ranks", "expected"),
    [
        ({"pattern": "sum (.+)", "equals": "42"}, ["sum 42\r\n"], ("42", 1)),
        (PASSED, ["check \x1b[32mPASSED\x1b[0m", "check PASSED", "idle"], ("PASSED", 2)),
        ({"pattern": "PASS"}, ["all PASSED"], ("PASS", 1)),
        ({"pattern": "errors: 0"}, ["errors: 0."], ("errors: 0", 1)),
        (SUM, ["sum 1\nsum 42", "sum 42"], ("42", 2)),
        (SUM | {"equals": "nan"}, ["sum nan"], ("nan", 1)),
        (SUM | {"equals": "3.14159", "tolerance": "0.01%"}, ["sum 3.1416"], ("3.14159", 1)),
        ({"pattern": r"sum (\d+\.\d\d)"}, ["sum 3.14159e+10"], ("3.14e+10", 1)),
        ({"pattern": r"sum (\d+)"}, ["sum 1,234,567"], ("1,234,567", 1)),
        ({"pattern": r": (\d+)"}, ["Rank 0: 42", "Rank 1: done"], ("42", 1)),
    ],
)
def test_a_right_result_passes(fields, ranks, expected):
    assert result(fields, *ranks) == expected


@pytest.mark.parametrize(
    ("fields", "ranks", "cause"),
    [
        (PASSED, ["check FAILED", "check PASSED"], "rank 0 printed 'FAILED', which is not 'PASSED'"),
        (PASSED, ["thread 0 check FAILED\nthread 1 check PASSED"], "thread 0 printed 'FAILED'"),
        ({"pattern": "check PASSED"}, ["check PASSED", "check KO"], "rank 1 printed 'check KO'"),
        ({"pattern": "PASSED"}, ["test 1 PASSED\ntest 2 FAILED"], "printed 'test 2 FAILED'"),
        ({"pattern": "OK"}, ["rank 0: not equal\nrank 1: OK"], "printed 'rank 0: not equal'"),
        ({"pattern": "errors: 0"}, ["errors: 0", "errors: 3"], "rank 1 printed 'errors: 3'"),
        ({"pattern": r"sum ([\d.]+)"}, ["sum 1.5\nsum -nan"], "printed 'sum -nan'"),
        ({"pattern": r"check (\S+)"}, ["check FAILED", "check FAILED"], "no result"),
        ({"pattern": "SUCCESSFUL"}, ["Verification = UNSUCCESSFUL"], "only a part of 'Verification = UNSUCCESSFUL'"),
        ({"pattern": "(valid)", "equals": "valid"}, ["signature not valid"], "only a part"),
        ({"pattern": "errors: 0"}, ["errors: 0.5"], "only a part"),
        ({"pattern": "sum 42"}, ["sum 421"], "only a part"),
        (PASSED | {"every_rank": True}, ["check PASSED", ""], "rank 1 printed nothing"),
        (SUM, ["sum 42", "sum 43"], "rank 1 printed '43', and rank 0 '42'"),
        (SUM, ["sum 0.30000001", "sum 0.3"], "give check.tolerance"),
        ({"pattern": r"sum (\d+)", "equals": "42"}, ["sum 42.7"], "'42.7', which is not '42'"),
        *(
            (SUM | {"tolerance": 0.5}, [f"sum {no}"], "no result")
            for no in ("nan", "-nan(ind)", "+Inf", "1.#IND", "***")
        ),
        ({"pattern": r"sum (\d*)"}, ["sum "], "no result"),
    ],
)
def test_a_wrong_result_fails_on_whichever_rank(fields, ranks, cause):
    with pytest.raises(CaseError) as failure:
        result(fields, *ranks)
    assert cause in str(failure.value)


@pytest.mark.parametrize(
    ("fields", "first", "second", "same"),
    [
        ({}, "3.141592653589793", "3.141592653589795", False),
        ({"tolerance": 1e-9}, "3.141592653589793", "3.141592653589795", True),
        ({"tolerance": 1e-9}, "3.14159265", "3.14159266", False),
        ({"tolerance": 1e-3}, "0.1D+03", "100,01", True),
        ({"tolerance": 1e-3}, "x= 9.9999 y=-2", "x=10.0000 y=-2.0001", True),
        ({"tolerance": 1e-3}, "x=1 y=-2", "x=1 y=2", False),
        ({"tolerance": 1e-3}, "1.0 converged", "1.0 diverged", False),
        ({"tolerance": 1e-3}, "1.0 2.0", "1.0", False),
        ({"tolerance": 0.5}, "1e-16", "-3e-17", False),
        ({"absolute_tolerance": 1e-12}, "1e-16", "-3e-17", True),
    ],
)
def test_a_tolerance_covers_the_numbers_and_nothing_else(fields, first, second, same):
    check = Check(**SUM, **fields)
    assert agree(check, digest_of(check, first), digest_of(check, second)) is same
