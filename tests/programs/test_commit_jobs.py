"""`pkbench track` and `pkbench bisect`, on real repositories."""

import pytest

from tests.gated_program import git
from tests.instance import Instance, wait_for
from tests.planted_history import BROKEN, PlantedHistory


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commits")
    (folder / "programs").mkdir()
    with Instance(folder, programs_dir=folder / "programs") as instance:
        yield instance


def register(lab, name, times_ms):
    history = PlantedHistory(lab.folder / "programs", name)
    commits = history.commits(times_ms)
    wait_for(lambda: any(one["name"] == name for one in lab.get("/catalogue")["algorithms"]))
    return history, commits


def ended(lab, job):
    return wait_for(lambda: now if (now := lab.get(f"/commit-jobs/{job['id']}"))["exit_code"] is not None else None)


def start(lab, route, spec, **settings):
    response = lab.api.post(route, json=spec, params=settings)
    assert response.status_code == 202, response.text
    return response.json()


def track(lab, name, range_, **settings):
    return ended(lab, start(lab, "/tracks", {"algorithm": name, "rounds": 1}, range=range_, **settings))


def drawn(trend):
    """Each line's values in milliseconds, by commit."""
    [chart] = trend["charts"]
    commits = [place["commit"] for place in trend["places"]]
    return [
        {commits[place]: round(value / 1e6) for place, value in zip(line["place"], line["value"], strict=True)}
        for line in chart["lines"]
    ]


def test_a_track_names_the_slow_commit_skips_a_broken_one_and_then_measures_only_what_is_new(lab):
    history, commits = register(lab, "tracked", [100, 100, BROKEN, 100, 100])
    commits += [history.commit(120, subject="Sort <b>twice</b>"), history.commit(120)]
    done = lab.cli("track", "--algorithm", "tracked", "--rounds", "1", "--range", f"{commits[0]}..main")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("Measured 5 commits of the 6 in the range. Skipped 1 that did not build or run.\n")
    assert f"at {commits[5]:.12}. Its subject: Sort <b>twice</b>" in done.stdout
    assert "Time rises by 20.0%" in done.stdout

    trend = lab.get("/trends/tracked")
    assert drawn(trend) == [dict(zip(commits[:2] + commits[3:], [100] * 4 + [120] * 2, strict=True))]
    assert (trend["branch"], [place["commit"] for place in trend["places"]]) == ("main", commits)
    [failure] = trend["charts"][0]["failures"]
    assert (failure["place"], "the build of" in failure["error"]) == (2, True)
    [listed] = lab.get("/experiments", q="sort TWICE main")["items"]
    assert (listed["commit"], listed["branch"]) == (commits[5], "main")

    newer = history.commit(120)
    again = track(lab, "tracked", f"{commits[3]}..")
    assert [(step["base"]["hash"], step["head"]["hash"]) for step in again["steps"]] == [(commits[0], newer)]
    assert sorted(history.builds) == sorted([*commits, newer])
    assert track(lab, "tracked", f"{commits[1]}..{commits[2]}", retry=True)["steps"][0]["outcome"] == "broken"
    assert track(lab, "tracked", f"{commits[5]}..{commits[6]}", again=True)["steps"][0]["outcome"] == "measured"


def test_a_trend_opens_on_the_branch_that_was_tracked_and_a_gate_is_found_by_its_heads_hash(lab):
    history, [root] = register(lab, "branched", [100])
    git(history.repository, "switch", "--quiet", "--create", "work")
    [tip] = history.commits([100])
    git(history.repository, "switch", "--quiet", "main")
    done = lab.cli("track", "--algorithm", "branched", "--rounds", "1", "--range", "main..work")
    assert ("/trends/branched?branch=work" in done.stderr, lab.get("/trends/branched")["branch"]) == (True, "work")

    lab.wait(start(lab, "/gates", {"algorithm": "branched"}, base="main", head="work"))
    assert sorted(one["commit"] for one in lab.get("/experiments", q=tip[:8])["items"]) == sorted([tip, "work"])
    assert [one["commit"] for one in lab.get("/experiments", q=root)["items"]] == []

    labels = {"program": "elsewhere", "commit": tip[:8], "branch": "work"}
    assert lab.api.post("/import", content="threads,time_s\n1,2\n", params=labels).status_code == 200
    [place] = lab.get("/trends/elsewhere")["places"]
    assert (place["commit"], place["subject"]) == (tip, "Change 2")


def test_rewritten_history_keeps_its_results_and_a_lost_anchor_is_replaced(lab):
    history, (root, first, anchor, dropped) = register(lab, "rewritten", [BROKEN, 100, 110, 150])
    assert [step["outcome"] for step in track(lab, "rewritten", f"{root}..{first}")["steps"]] == [
        "base-broken",
        "measured",
    ]
    assert track(lab, "rewritten", f"{first}..main")["exit_code"] == 0
    assert track(lab, "rewritten", f"{first}..{anchor}", anchor=anchor)["step_count"] == 0
    later = history.commit(160)
    track(lab, "rewritten", f"{dropped}..main", anchor=anchor)

    git(history.repository, "reset", "--quiet", "--hard", first)
    git(history.repository, "reflog", "expire", "--expire=now", "--all")
    git(history.repository, "update-ref", "-d", "ORIG_HEAD")
    git(history.repository, "gc", "--quiet", "--prune=now")
    new = history.commit(90)
    assert [step["base"]["hash"] for step in track(lab, "rewritten", f"{first}..main")["steps"]] == [first]
    trend = lab.get("/trends/rewritten")
    assert drawn(trend) == [{first: 100, anchor: 110, dropped: 150, later: 160, new: 90}]
    assert {place["commit"] for place in trend["places"] if not place["on_branch"]} == {anchor, dropped, later}
    assert all(place["subject"] for place in trend["places"])


def test_bisect_steps_round_a_broken_build_and_prints_the_hash_last(lab):
    history, commits = register(lab, "bisected", [100] * 4 + [BROKEN] + [100] + [110] * 3)
    done = lab.cli("bisect", "--algorithm", "bisected", "--good", commits[0], "--bad", "main")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, commits[6]), done.stderr
    assert "it takes 1.10 times as long as its parent" in done.stdout
    assert commits[4] in history.builds
    assert lab.get("/experiments", algorithm="bisected")["items"][0]["commit"] == commits[6]
    assert lab.get("/experiments", algorithm="bisected", verdict="regression")["items"] == []

    same = lab.cli("bisect", "--algorithm", "bisected", "--good", commits[0], "--bad", commits[1])
    assert (same.returncode, "not shown to be worse" in same.stdout) == (3, True)
    backwards = lab.cli("bisect", "--algorithm", "bisected", "--good", "main", "--bad", commits[0])
    assert (backwards.returncode, "the older revision comes first" in backwards.stderr) == (2, True)


def test_a_change_in_scaling_is_bisected_from_its_change_point(lab):
    history, commits = register(lab, "locked", [100] * 3)
    commits += [history.commit(40, serial_ms=60) for _ in range(4)]
    spec = {"algorithm": "locked", "threads": 2, "rounds": 1}
    for first, last in ((0, 2), (4, 6)):
        ended(lab, start(lab, "/tracks", spec, range=f"{commits[first]}..{commits[last]}"))
    [change] = lab.get("/trends/locked", measure="speedup")["changes"]
    assert (change["worse"], change["suspects"], round(change["after"], 2)) == (True, 3, 1.25)
    bisection = change["bisection"]
    job = ended(lab, start(lab, "/bisections", bisection["spec"], **bisection["settings"]))
    assert job["found"]["hash"] == commits[3]


def test_a_bisection_goes_on_after_a_restart_and_can_be_cancelled(tmp_path):
    history = PlantedHistory(tmp_path / "programs")
    commits = history.commits([100] * 3 + [130] * 2)
    request = {"algorithm": "planted"}, {"good": commits[0], "bad": "main"}
    hold = history.hold(commits[3])
    with Instance(tmp_path, programs_dir=tmp_path / "programs") as first:
        job = start(first, "/bisections", request[0], **request[1])
        wait_for(lambda: first.get(f"/commit-jobs/{job['id']}")["step_count"] > 1)
    with Instance(tmp_path, programs_dir=tmp_path / "programs") as second:
        assert start(second, "/bisections", request[0], **request[1])["id"] == job["id"]
        hold.unlink()
        job = ended(second, job)
        assert (job["found"]["hash"], job["step_count"]) == (commits[3], 4)

        endless = start(second, "/tracks", {"algorithm": "planted", "rounds": 1000}, range=f"{commits[0]}..")
        [step] = wait_for(lambda: second.get(f"/commit-jobs/{endless['id']}")["steps"])
        assert second.api.post(f"/commit-jobs/{endless['id']}/cancel").json()["status"] == "cancelled"
        assert second.wait({"id": step["experiment_id"]})["status"] == "cancelled"


@pytest.mark.parametrize(
    ("spec", "range_", "said"),
    [
        ({"algorithm": "rsa"}, "a..b", "must be one registered program"),
        ({"algorithm": "rsa"}, "main", "two dots"),
        ({"algorithm": "rsa"}, "a...b", "two dots"),
        ({"algorithm": "rsa"}, "--all..b", "two dots"),
        ({"algorithm": "rsa", "options": {"revision": "a"}}, "a..b", "the range gives the revisions"),
    ],
)
def test_a_track_that_cannot_work_is_refused(lab, spec, range_, said):
    response = lab.api.post("/tracks", json=spec, params={"range": range_})
    assert (response.status_code, said in response.json()["detail"]) == (422, True)
