import pytest

from airflow_lite.config.settings import Settings
from airflow_lite.parsing.folder import Folder

FILES = ["a.py", "draft_b.py", "old/c.py", "团队/d e.py", "团队/keep.py"]


def listed(root, ignore, syntax="regexp", where="."):
    for name in FILES:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("from airflow import DAG")
    (root / where / ".airflowignore").write_bytes(ignore.encode())
    settings = Settings(
        {"AIRFLOW_HOME": str(root), "AIRFLOW__CORE__DAG_IGNORE_FILE_SYNTAX": syntax}
    )
    return {path.removeprefix(f"{root}/") for path in Folder(settings, root).dag_files()}


@pytest.mark.parametrize(
    ("ignore", "syntax", "left_out"),
    [
        pytest.param("draft\n^old$\n", "regexp", {"draft_b.py", "old/c.py"}, id="expressions"),
        pytest.param(
            "\ufeffdraft \r\n\r\n# a.py\r\nold/  # 旧\r\n",
            "regexp",
            {"draft_b.py", "old/c.py"},
            id="from Windows",
        ),
        pytest.param("*_b.py\n", "regexp", {"draft_b.py"}, id="a glob among expressions"),
        pytest.param("团队/*\n!keep.py\nold/\n", "glob", {"团队/d e.py", "old/c.py"}, id="globs"),
    ],
)
def test_airflowignore(tmp_path, ignore, syntax, left_out):
    assert listed(tmp_path, ignore, syntax) == set(FILES) - left_out


def test_an_ignore_file_covers_only_its_own_folder(tmp_path):
    assert listed(tmp_path, ".*", where="old") == set(FILES) - {"old/c.py"}


def test_a_link_in_a_circle_and_a_helper_module_are_passed_over(tmp_path):
    (tmp_path / "again").symlink_to(tmp_path)
    (tmp_path / "helper.py").write_text("TABLE = 'orders'")
    assert listed(tmp_path, "") == set(FILES)
