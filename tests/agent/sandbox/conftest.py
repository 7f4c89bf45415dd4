import pytest

from armchat.agent.sandbox.errors import CallError, ProgramError
from armchat.agent.sandbox.sandbox import Sandbox


class Host:
    """Offers programs `echo`, which returns its first argument, and `fail`, and records their calls."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.calls = []

    def call(self, name, args, kwargs, line):
        self.calls.append((name, args, kwargs, line))
        if name == "fail":
            raise CallError("it slipped", len(self.calls))
        return args[0] if args else None

    def run(self, source, **options):
        return self.sandbox.run(source, **{"functions": ["echo", "fail"], "call": self.call, **options})

    def evaluate(self, expression, **options):
        return self.sandbox.evaluate(expression, functions=["echo", "fail"], call=self.call, **options)

    def error(self, source, **options):
        with pytest.raises(ProgramError) as caught:
            self.run(source, **options)
        return caught.value


@pytest.fixture(scope="session")
def warm_sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def host(warm_sandbox):
    return Host(warm_sandbox)


@pytest.fixture(params=["fork", "spawn"])
def own_host(request):
    """A host with a sandbox to itself, started each way."""
    with Sandbox(fork=request.param == "fork") as sandbox:
        yield Host(sandbox)
