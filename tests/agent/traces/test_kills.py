import sys

import pytest

from armchat.bench.traces import kills


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and a fork server")
def test_a_killed_process_loses_no_finished_request_and_leaves_none_running(tmp_path):
    found = kills(tmp_path, count=3)
    assert found["lost"] == 0
    assert found["interrupted"] > 0
    assert "running" not in found
