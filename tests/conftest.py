import os

import pytest
from hypothesis import settings

from tests.instance import Instance
from tests.shared_instance import SharedInstance

# The tests measure on this host, also when they run in a batch job.
os.environ.pop("SLURM_JOB_ID", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def instance(tmp_path_factory):
    with Instance(tmp_path_factory.mktemp("instance")) as started:
        yield started


@pytest.fixture(scope="session")
def measured(instance):
    """One real experiment with enough rounds for intervals, for tests that only read."""
    spec = {"algorithm": "ec-elgamal", "key_bits": 64, "message_length": 33, "threads": 2, "rounds": 6}
    return instance.measure(spec | {"name": "=1+1 <script>"})


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    with SharedInstance(tmp_path_factory.mktemp("shared")) as started:
        yield started
