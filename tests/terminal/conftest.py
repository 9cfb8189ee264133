import pytest

from tests.support.ports import free_port
from tests.terminal.terminals import Machine


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path, free_port())
    with machine.stack:
        yield machine
