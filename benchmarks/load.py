"""Many clients at once, on a server that asks for tokens: submissions, and reads beside open event streams."""

import asyncio
import time
from collections import Counter
from statistics import quantiles

import httpx
import psycopg

from benchmarks.common import Scorecard, scratch_instance
from tests.instance import Instance, Json

CLIENTS, SUBMISSIONS, STREAMS, READS = 50, 1000, 200, 300
SPEC = {"algorithm": "ec-elgamal", "key_bits": 64, "message_length": 64, "threads": [1, 2], "rounds": 1000}


def client_of(instance: Instance) -> httpx.AsyncClient:
    unlimited = httpx.Limits(max_connections=None)
    api = instance.api
    return httpx.AsyncClient(base_url=api.base_url, headers=api.headers, limits=unlimited, timeout=120, trust_env=False)


async def submit_at_once(instance: Instance, card: Scorecard) -> list[Json]:
    """Each is sent twice with one key, by two clients, as after a lost answer."""

    async def send(numbers: range) -> list[httpx.Response]:
        async with client_of(instance) as client:
            return [
                await client.post("/experiments", json=SPEC | {"name": f"n{n}"}, headers={"Idempotency-Key": f"n{n}"})
                for n in numbers
            ]

    pairs, started = CLIENTS // 2, time.monotonic()
    batches = await asyncio.gather(*(send(range(number % pairs, SUBMISSIONS, pairs)) for number in range(CLIENTS)))
    answers = [answer for batch in batches for answer in batch]
    print(f"{len(answers)} requests in {time.monotonic() - started:.0f} s: {Counter(a.status_code for a in answers)}")
    page = instance.get("/experiments", limit=200)
    stored = page["items"]
    while page["next_cursor"]:
        page = instance.get("/experiments", limit=200, cursor=page["next_cursor"])
        stored += page["items"]
    names = Counter(experiment["name"] for experiment in stored)
    card.at_most("Submissions refused", sum(answer.status_code != 202 for answer in answers), 0)
    card.at_least("Submissions stored exactly once", sum(names[f"n{n}"] == 1 for n in range(SUBMISSIONS)), SUBMISSIONS)
    return list(reversed(stored))


async def read_beside_streams(instance: Instance, experiments: list[Json], finished: Json, card: Scorecard) -> None:
    """Half of the streams follow the experiment that is running, and each of the others one that waits."""
    running = next(one for one in experiments if one["status"] == "running")
    heard: Counter[int] = Counter()

    async def listen(client: httpx.AsyncClient, number: int) -> None:
        followed = running if number % 2 else experiments[-1 - number]
        async with client.stream("GET", f"/experiments/{followed['id']}/events") as stream:
            async for line in stream.aiter_lines():
                heard[number] += line.startswith("data:")

    def read_ms(path: str) -> float:
        started = time.perf_counter()
        instance.api.get(path).raise_for_status()
        return 1000 * (time.perf_counter() - started)

    async with client_of(instance) as client:
        listeners = [asyncio.create_task(listen(client, number)) for number in range(STREAMS)]
        while len(+heard) < STREAMS and not any(listener.done() for listener in listeners):
            await asyncio.sleep(0.1)
        paths = {
            "list": "/experiments",
            "a waiting experiment": f"/experiments/{experiments[-1]['id']}",
            "results": f"/experiments/{finished['id']}/results",
        }
        for name, path in paths.items():
            times = await asyncio.to_thread(list[float], map(read_ms, [path] * READS))
            card.at_most(f"Beside {STREAMS} streams: {name}, 95th percentile", quantiles(times, n=20)[-1], 100, "ms")
        card.at_least("Streams still open", sum(not listener.done() for listener in listeners), STREAMS)
        print(f"They heard {heard.total()} events")
        with psycopg.connect(instance.database_url) as connection:
            [(count,)] = connection.execute("SELECT count(*) - 1 FROM pg_stat_activity WHERE datname IS NOT NULL")
        card.at_most("Database connections, the worker's included", count, 20)
        for listener in listeners:
            listener.cancel()


async def run(instance: Instance, card: Scorecard) -> None:
    finished = instance.measure(SPEC | {"rounds": 10})
    await read_beside_streams(instance, await submit_at_once(instance, card), finished, card)


def main() -> None:
    card = Scorecard()
    with scratch_instance(allowed_hosts="lab.example", public_read=True, waiting_limit=SUBMISSIONS) as instance:
        token = instance.cli("token", "create", "load", "--role=submit").stdout.strip()
        instance.api.headers["Authorization"] = f"Bearer {token}"
        asyncio.run(run(instance, card))
    card.finish()


if __name__ == "__main__":
    main()
