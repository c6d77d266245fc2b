"""`pkbench track` and `pkbench bisect`."""

import contextlib
import sys
import time
from statistics import median
from typing import Annotated, Any
from urllib.parse import quote

import typer

from pkbench.cli.client import Client, Server, connected
from pkbench.cli.files import printable
from pkbench.cli.gate import read_margin
from pkbench.cli.handover import page_link
from pkbench.cli.progress import Patience
from pkbench.cli.spec_flags import GivenSpec, SpecWords
from pkbench.errors import UnavailableError, UserError

type Json = dict[str, Any]

Detach = Annotated[bool, typer.Option("--detach", help="Leave it to the server, and return at once.")]

# Polling is slow, since on one machine every request takes time from what is being measured.
_POLL_S = 1
_SHOWN_CHANGES = 5
_WIDE_INTERVAL = 0.03
_OUTCOMES = {"regression": "slow", "pass": "good", "inconclusive": "unsure", "base-broken": "its base is broken"}


def track(
    range_: Annotated[str, typer.Option("--range", metavar="A..B", help="The commits after A, up to B.")],
    words: SpecWords = None,
    anchor: Annotated[
        str | None, typer.Option(metavar="REV", help="To pair each with; by default the last one used, or else A.")
    ] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Try again the commits that did not build or run.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Measure all of them anew, as with more rounds.")] = False,
    detach: Detach = False,
    patience: Patience = 60,
    server: Server = None,
) -> None:
    """Measure the commits of a range that have no result yet, and name those that changed the time or the speedup.

    SPEC and its flags are those of `pkbench measure`. A commit that does not build is marked and skipped.
    """
    given = GivenSpec(words or [])
    query = {"range": range_, "retry": str(retry), "again": str(again)} | ({"anchor": anchor} if anchor else {})
    with connected(server, patience_s=patience) as client:
        job = _run(client, "/tracks", given, query, detach=detach)
        print(printable(job["conclusion"]["sentence"]))
        for sentence in _changes(client, job):
            print(printable(sentence))


def bisect(
    good: Annotated[str, typer.Option(metavar="REV", help="A revision from before the slowdown.")],
    bad: Annotated[str, typer.Option(metavar="REV", help="A later one that has it.")],
    words: SpecWords = None,
    on: Annotated[str, typer.Option(help="What got worse: time or scaling.")] = "time",
    margin: Annotated[
        str, typer.Option(help="A commit is slow beyond this, or half the whole slowdown if that is less.")
    ] = "5%",
    detach: Detach = False,
    patience: Patience = 60,
    server: Server = None,
) -> None:
    """Find the first slow commit after --good, and print its full hash on the last line.

    SPEC and its flags are those of `pkbench measure`. The same command again follows a bisection that is under way.

    Exits 0 if it is found, 2 on an error, and 3 if the timings cannot tell.
    """
    given, query = GivenSpec(words or []), {"good": good, "bad": bad, "on": on, "margin": str(read_margin(margin))}
    with connected(server, patience_s=patience) as client:
        job = _run(client, "/bisections", given, query, detach=detach)
    print(printable(job["conclusion"]["sentence"]))
    if found := job["found"]:
        print(printable(found["subject"] or ""), found["hash"], sep="\n")
    raise typer.Exit(job["exit_code"])


def _run(client: Client, route: str, given: GivenSpec, query: dict[str, str], *, detach: bool) -> Json:
    """Starts a track or bisection, follows it, and returns the job once it has finished."""
    if detach and client.temporary:
        raise UserError("--detach needs a server that stays up; start `pkbench serve`")
    job = client.json("POST", route, json=given.spec_for(client).model_dump(), params=query)
    _say(f"{job['title']} of {job['program']} on {job['machine']}: job {job['id']}")
    if detach:
        _say_page(client, job)
        raise typer.Exit
    try:
        job = _follow(client, job)
    except KeyboardInterrupt:
        # A server that stops with this command does no more work, so its job can wait to be resumed.
        if client.temporary:
            _say("Stopped. The same command goes on from here.")
            raise
        with contextlib.suppress(UserError):
            client.request_once("POST", f"/commit-jobs/{job['id']}/cancel")
            _say("Cancelled; what was measured is stored.")
        raise
    _say_page(client, job)
    if job["conclusion"] is None:
        raise UserError(printable(job["error"] or "it was cancelled"))
    return job


def _say_page(client: Client, job: Json) -> None:
    """Prints the link to the job's trend. Its branch is known only once a worker has read the repository."""
    branch = f"?branch={quote(job['branch'])}" if job["branch"] else ""
    _say(f"Dashboard: {page_link(client, f'/trends/{quote(job["program"])}{branch}')}")


def _follow(client: Client, job: Json) -> Json:
    said, workerless_s = set(), 0.0
    while True:
        for step in job["steps"]:
            if step["outcome"] and step["experiment_id"] not in said:
                said.add(step["experiment_id"])
                _say(_step_line(step))
        if job["exit_code"] is not None:
            return job
        if workerless_s > client.patience_s:
            raise UnavailableError(
                f"no worker has been up on {job['machine']} for {client.patience_s:g} s; the job goes on when one is"
            )
        time.sleep(_POLL_S)
        job = client.json("GET", f"/commit-jobs/{job['id']}")
        workerless_s = 0 if job["worker_online"] else workerless_s + _POLL_S


def _step_line(step: Json) -> str:
    head, outcome = step["head"], str(_OUTCOMES.get(step["outcome"], step["outcome"]))
    if check := step["check"]:
        outcome += f", {check['ratio']:.3f} ({check['ratio_low']:.3f} to {check['ratio_high']:.3f})"
    subject = f"{head['subject'] or '':.50}"
    return f"{head['hash']:.12} against {step['base']['hash']:.12} {subject}: {outcome}. {step['error'] or ''}".strip()


def _changes(client: Client, job: Json) -> list[str]:
    """Sentences on the largest change points on the job's machine that nobody has dismissed."""
    sentences = []
    path, query = f"/trends/{quote(job['program'])}", {"branch": job["branch"] or "*"}
    trends = [client.json("GET", path, params=query)]
    if any(measure["name"] == "speedup" for measure in trends[0]["measures"]):
        trends.append(client.json("GET", path, params=query | {"measure": "speedup"}))
    for trend in trends:
        own = [
            one for one in trend["changes"] if one["machine"] == job["machine_id"] and one["decision"] != "dismissed"
        ]
        for change in own[:_SHOWN_CHANGES]:
            subject = trend["places"][change["place"]]["subject"] if change["suspects"] == 1 else None
            sentences.append(f"{change['label']}: {change['sentence']}" + f" Its subject: {subject}" * bool(subject))
    if sentences:
        return sentences
    if any(one["machine"] == job["machine_id"] for trend in trends for one in trend["changes"]):
        return ["Every change point has been dismissed."]
    return [f"No change point is found.{_noise(trends[0], job['machine_id'])}"]


def _noise(trend: Json, machine_id: str) -> str:
    lines = [line for chart in trend["charts"] for line in chart["lines"] if line["machine"] == machine_id]
    points = (point for line in lines for point in zip(line["value"], line["low"], line["high"], strict=True))
    usual: float = median([(high - low) / 2 / value for value, low, high in points if low and high] or [0])
    advice = "track --again with more --rounds or, for a serial program, with --interleave together"
    return f" The usual interval is ±{usual:.0%}, which can hide one; {advice}." * (usual > _WIDE_INTERVAL)


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)
