import contextlib

import pytest

from tests.cluster.servers import Cluster
from tests.support.commands import Deployment


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("cluster"), replicas=True)) as cluster:
        yield cluster.start()


@pytest.fixture
def cluster(shared_cluster):
    """Three masters with a replica each, mended after whatever the last test did to them."""
    shared_cluster.settle()
    return shared_cluster


@pytest.fixture
def deployment(cluster):
    with contextlib.closing(Deployment(cluster.url)) as deployment:
        yield deployment
        assert not [process.report() for process in deployment.processes if "Traceback" in process.stderr]
