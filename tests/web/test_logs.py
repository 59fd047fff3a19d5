"""Reading a log of any size."""

import tracemalloc

import pytest

from airflow_lite.web import log_files

LOG = "/dags/dag/task?dag_run_id=r&task_id=b&tab=logs"
NOISE = b"".join(b"line %d\n" % number for number in range(50_000))


def test_a_failed_try_opens_at_its_exception(site, admin, failed_run):
    site.write_log(NOISE + b"Traceback (most recent call last):\n  File x\nKeyError: 1\n" + NOISE)
    html = admin.get(LOG).text
    assert 'focus"><span></span>KeyError: 1' in html
    assert "Earlier lines" in html
    assert "Later lines" in html


@pytest.mark.parametrize(
    "data", [NOISE[:300_000], b"x" * 300_000, b"\n" * 5000, b"a\rb\r\n\xff" * 900], ids=len
)
def test_paging_in_either_direction_passes_every_byte_once(tmp_path, data):
    (path := tmp_path / "log").write_bytes(data)
    position = 0
    while position < len(data):
        window = log_files.after(path, position)
        assert window.start == position < window.end
        position = window.end
    assert position == len(data)
    while position:
        window = log_files.before(path, position)
        assert window.start < window.end == position
        position = window.start


def test_search_finds_a_match_that_spans_two_chunks(tmp_path):
    (path := tmp_path / "log").write_bytes(b"." * (2**20 - 5) + b"\nA NeedLe here\nneedle needle\n")
    assert len([*log_files.search(path, "needle")]) == 2


def test_a_large_log_is_shown_searched_and_downloaded_in_little_memory(site, admin, failed_run):
    path = site.write_log(NOISE * 120 + b"the needle\n")
    admin.read(LOG)
    tracemalloc.start()
    assert "the needle" in admin.read(LOG)
    assert "1 matching line" in admin.read(f"{LOG}&log_search=NEEDLE")
    with admin.get("/dags/dag/log?dag_run_id=r&task_id=b") as download:
        assert sum(map(len, download.response)) == path.stat().st_size > 60e6
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6


def test_a_link_in_the_log_folder_does_not_lead_out_of_it(site, admin, failed_run, tmp_path):
    (outside := tmp_path / "outside").write_text("private")
    (path := site.write_log(b"")).unlink()
    path.symlink_to(outside)
    assert "The log is not here" in admin.read(LOG)
    assert admin.get("/dags/dag/log?dag_run_id=r&task_id=b").status_code == 404
