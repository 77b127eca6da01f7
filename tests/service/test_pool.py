import asyncio
import json
import os
import signal
import time
from contextlib import asynccontextmanager, closing
from functools import partial, wraps

import psutil
import pytest

from flipwise.cli.service.pool import Pool
from flipwise.cli.service.replies import Refusal
from flipwise.cli.service.settings import Settings
from tests.service import chores
from tests.service.running import is_gone


@pytest.fixture
def marker(tmp_path):
    """A file that a chore creates once it is under way."""
    return tmp_path / "begun"


def on_a_loop(test):
    @wraps(test)
    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), 60))

    return run


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


@asynccontextmanager
async def pool_of(workers, **settings):
    pool = Pool(Settings(workers=workers, **settings), None)
    try:
        await until(lambda: pool.state()["idle"] == workers)
        yield pool
    finally:
        pool.close()


def submit(pool, chore, *args, seconds=600, key=None):
    task = partial(chore, *(str(a) if isinstance(a, os.PathLike) else a for a in args))
    return asyncio.ensure_future(pool.run(task, seconds, key))


async def pid_of(pool, key=None):
    reply = await submit(pool, chores.own_pid, key=key)
    assert reply.status == 200
    return json.loads(reply.body)


@on_a_loop
async def test_errors_keep_the_worker_and_get_their_own_status():
    async with pool_of(1) as pool:
        pid = await pid_of(pool)
        for kind, status in {"input": 400, "time": 504, "bug": 500, "memory": 507}.items():
            assert (await submit(pool, chores.fail, kind)).status == status
        late = await submit(pool, chores.fail, "time")
        assert json.loads(late.body) == {"error": "x", "partial": ["first"]}
        flooded = await submit(pool, chores.flood)
        assert flooded.status == 400 and b"64 MiB" in flooded.body and len(flooded.body) < 200
        assert await pid_of(pool) == pid


@on_a_loop
async def test_a_task_that_heeds_its_deadline_answers_and_one_that_hangs_is_killed(marker):
    async with pool_of(1, grace=1) as pool:
        pid = await pid_of(pool)
        heeded = await submit(pool, chores.until_deadline, marker, seconds=0.05)
        assert (heeded.status, json.loads(heeded.body)) == (200, pid)
        hung = submit(pool, chores.hang, marker, seconds=0.05)
        queued = asyncio.ensure_future(pid_of(pool))
        assert (await hung).status == 504
        assert is_gone(pid) and await queued != pid


@on_a_loop
async def test_a_slow_start_is_outside_the_time_limit():
    with closing(Pool(Settings(workers=1, grace=1.5), partial(time.sleep, 2))) as pool:
        assert pool.state()["starting"] == 1
        assert (await submit(pool, chores.own_pid, seconds=0.1)).status == 200


@on_a_loop
async def test_a_death_fails_only_its_own_request(marker):
    async with pool_of(2) as pool:
        bystander = submit(pool, chores.until_deadline, marker, seconds=0.5)
        died = await submit(pool, chores.die)
        assert (died.status, json.loads(died.body)) == (
            500,
            {"error": "the worker ended with code 9"},
        )
        assert (await bystander).status == 200
        await until(lambda: pool.state()["idle"] == 2)
        assert pool.state()["replaced"] == 1


@on_a_loop
async def test_a_worker_that_died_while_idle_costs_no_request():
    async with pool_of(1) as pool:
        os.kill(pid := await pid_of(pool), signal.SIGKILL)
        await until(lambda: is_gone(pid) and psutil.Process(pid).num_threads() == 1)
        assert await pid_of(pool) != pid


@on_a_loop
@pytest.mark.parametrize(("chore", "kept"), [(chores.until_deadline, True), (chores.hang, False)])
async def test_a_withdrawn_job_frees_its_worker(marker, chore, kept):
    async with pool_of(1, grace=1) as pool:
        pid = await pid_of(pool)
        running = submit(pool, chore, marker)
        never_run = submit(pool, chores.die)
        await until(marker.exists)
        never_run.cancel()
        running.cancel()
        assert (await pid_of(pool) == pid) == kept
        assert pool.state()["replaced"] == (not kept)


@on_a_loop
@pytest.mark.parametrize("chore", [chores.hold_here, chores.hold_in_child])
async def test_the_memory_cap_covers_child_processes(marker, chore):
    async with pool_of(1, memory=150) as pool:
        reply = await submit(pool, chore, marker, 200)
        assert reply.status == 507 and b"150 MiB" in reply.body
        await until(lambda: is_gone(int(marker.read_text())))
        assert await pid_of(pool)


@on_a_loop
async def test_the_queue_is_bounded_in_length_and_in_time(marker):
    async with pool_of(1, queue=1, longest_wait=0.2) as pool:
        running, queued = submit(pool, chores.hang, marker), submit(pool, chores.own_pid)
        with pool.place(), pool.place(), pytest.raises(Refusal) as refused, pool.place():
            pass
        assert refused.value.status == 429
        assert (await queued).status == 503
        assert not running.done()


@on_a_loop
async def test_a_puzzle_returns_to_the_worker_that_knows_it():
    async with pool_of(2) as pool:
        first, second = await pid_of(pool, "a"), await pid_of(pool, "b")
        assert first != second
        assert [await pid_of(pool, key) for key in "bbaab"] == [second] * 2 + [first] * 2 + [second]


@on_a_loop
async def test_closing_answers_everyone_and_ends_every_process(marker):
    async with pool_of(1) as pool:
        pid = await pid_of(pool)
        running = submit(pool, chores.hold_in_child, marker, 0)
        queued = submit(pool, chores.own_pid)
        await until(marker.exists)
    assert (await running).status == (await queued).status == 503
    assert is_gone(pid)
    await until(lambda: is_gone(int(marker.read_text())))
