import pytest

from tests.compatibility.samples import serve_sample


@pytest.fixture
def old_hall(redis_url):
    """This version, serving the stored data of format 1. It must find nothing there to complain of."""
    with serve_sample(redis_url) as serve:
        yield serve.ready()
        assert serve.running and "ERROR" not in serve.stderr and "Traceback" not in serve.stderr, serve.report()
