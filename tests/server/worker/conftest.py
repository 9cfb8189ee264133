import pytest

from tests.server.worker.desk import Desk


@pytest.fixture(params=["cached", "reloaded"])
def desk(request):
    return Desk(forgetful=request.param == "reloaded")
