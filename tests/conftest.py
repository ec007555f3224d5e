import gc
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from hopgraph import Rules, StateGraph
from hopgraph.cli import cli
from support import G, S

settings.register_profile(
    "thorough",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("quick", settings.get_profile("thorough"), max_examples=24)
settings.load_profile("quick")
gc.set_threshold(200_000)  # as the command does: collections are slow once numba is loaded


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum("no chromium" in str(report.longrepr) for report in skipped):
        terminalreporter.write_line(
            f"{count} browser tests did not run. Install Chromium, on Debian by "
            "`apt-get install chromium`, and run `make test` again."
        )


@pytest.fixture
def run():
    """Run a command in this process. Any traceback fails the test."""

    def run(*args, input=None):
        return CliRunner().invoke(cli, list(map(str, args)), input=input, catch_exceptions=False)

    return run


def _built(tmp_path_factory, name, seeds=(), **request):
    path = tmp_path_factory.mktemp("shared") / name
    StateGraph.build(path, seeds, **request).close()
    path.chmod(0o444)  # tests share it, so nothing may be saved in it
    return path


@pytest.fixture(scope="session")
def sample_db(tmp_path_factory):
    """Radius 8 around both ends of the contest's sample; read-only."""
    return _built(tmp_path_factory, "sample.db", [S, G])


@pytest.fixture(scope="session")
def classic_db(tmp_path_factory):
    """Every state of the classic puzzle; read-only. It is for the slow suite."""
    return _built(tmp_path_factory, "classic.db", all_states=True)


@pytest.fixture(scope="session")
def whole_db(tmp_path_factory):
    """Every state of four pieces on 4x4, with no seeds; read-only."""
    return _built(tmp_path_factory, "whole.db", all_states=True, rules=Rules("4x4"))


@pytest.fixture(scope="session")
def _small_original(tmp_path_factory):
    return _built(tmp_path_factory, "small.db", [S], radius=3)


@pytest.fixture
def small_db(tmp_path, _small_original):
    """Radius 3 around the sample's start, 866 states; this test's own copy."""
    return shutil.copyfile(_small_original, tmp_path / "small.db")
