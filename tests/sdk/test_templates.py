"""Rendering, and what becomes of text that arrives with a trigger."""

import sqlite3
import subprocess

import jinja2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airflow_lite.operators.bash import BashOperator
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.decorators import task
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.templating import literal
from airflow_lite.sdk.templating.quoting import SHELL


class Shows(BaseOperator):
    template_fields = ("text", "sql", "bash_command")
    template_ext = (".sql",)

    def __init__(self, text=None, sql=None, bash_command=None, **kwargs):
        super().__init__(task_id="shows", **kwargs)
        self.text, self.sql, self.bash_command = text, sql, bash_command

    def execute(self, context):
        return self.text or self.sql or self.bash_command


@pytest.mark.parametrize("text", ["plain", "one\n", "two\n\n", "a\r\nb", "{ x }", "a{# no #}"])
def test_skipping_jinja_changes_nothing(dag, result, text):
    assert result(Shows(text=text)) == jinja2.Template(text).render()


def test_a_literal_is_neither_rendered_nor_read(dag, result):
    assert result(Shows(text=[literal("{{ ds }}"), literal("a.sql")])) == ["{{ ds }}", "a.sql"]


def test_a_missing_file_is_explained(dag, run):
    assert "template_searchpath" in run(Shows(sql="missing.sql")).error


def test_a_users_macro_beats_an_airflow_1_key(result):
    with DAG("d", user_defined_macros={"end_date": "mine"}):
        assert result(Shows(text="{{ end_date }} {{ END_DATE }}")) == "mine 2024-01-01"


def test_one_dags_macros_reach_no_other(result, run):
    with DAG("first", user_defined_macros={"table": "orders"}):
        assert result(Shows(text="{{ table }}")) == "orders"
    with DAG("second"):
        assert "'table' is undefined" in run(Shows(text="{{ table }}")).error


def test_jinja_options_are_honoured(result):
    with DAG("d", jinja_environment_kwargs={"variable_start_string": "<<"}):
        assert result(Shows(text="<< ds }}")) == "2024-01-01"


def test_templates_cannot_reach_pythons_insides(dag, run):
    assert "SecurityError" in run(Shows(text="{{ ds.__class__.__mro__ }}")).error


COMMANDS = [
    "echo {{ dag_run.conf['v'] }}",
    "echo '{{ params.v }}'",
    'echo "{{ params.v }}"',
    "echo {{ params.v | trim | lower }}",
    "{% set v = 'a' ~ params.v %}echo {{ v }}",
    "{% for v in dag_run.conf.values() %}echo {{ v }};{% endfor %}",
    "echo {{ ti.dag_run.conf | tojson }}",
    "echo '{{ dag_run.conf }}'",
    "echo {{ task.params.v }}",
    "V={{ params.v }} env",
    "bash -c 'echo {{ params.v }}'",
    'echo "$(echo {{ params.v }})"',
    "# don't\necho {{ params.v }}",
    "cat <<END\n'{{ params.v }}'\nEND",
    "echo 'echo {{ params.v }}' | bash",
]
HOSTILE = [
    *("x; touch f", "$(touch f)", "`touch f`", "x\ntouch f", "x > f", "x touch f"),
    *("'; touch f; '", '"; touch f; "'),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_trigger_text_runs_nothing_in_a_shell(dag, run, tmp_path, command):
    bash = BashOperator(task_id="bash", bash_command=command, cwd=str(tmp_path))
    for value in HOSTILE:
        outcome = run(bash, conf={"v": value})
        assert not list(tmp_path.iterdir()), value
        assert outcome.state == "success" or "| safe" in outcome.error, value


@pytest.mark.parametrize(
    ("command", "value"),
    [
        ("load --day {{ params.v }}", "2024-01-02T03:04:05+00:00"),
        ("echo {{ params.v }}", "数据 s3://bucket/a_b.csv"),
        ('echo "{{ params.v }}"', "it's (nearly) done; go!"),
        ("curl '{{ params.v }}'", "https://example.com/?a=1&b=$2"),
        ("{{ params.v | safe }}", "ls; pwd"),
    ],
)
def test_ordinary_values_render_as_in_airflow(dag, result, command, value):
    expected = jinja2.Template(command).render(params={"v": value})
    assert result(Shows(bash_command=command), conf={"v": value}) == expected


def test_the_authors_own_params_may_be_code(dag, result):
    shows = Shows(bash_command="ls {{ params.pipe }}", params={"pipe": "| wc -l"})
    assert result(shows, conf={"note": "unrelated; text"}) == "ls | wc -l"


def test_a_refusal_names_the_value_and_is_not_retried(dag, run):
    outcome = run(Shows(bash_command="echo {{ run_id }}"), run_id="a;b", max_tries=3)
    assert outcome.state == "failed"
    assert "'a;b'" in outcome.error


def test_a_command_from_a_task_function_is_guarded_too(dag, run):
    command = task.bash(lambda: "echo {{ params.v }}", task_id="bash")()
    assert "UnsafeTriggerText" in run(command, conf={"v": "a; b"}).error


@pytest.mark.parametrize("sql", ["SELECT '{{ params.v }}'", "SELECT {{ params.v }}"])
@pytest.mark.parametrize("value", ["' OR ''='", "1 OR 1=1", "1; DROP TABLE t", "1--", "\\"])
def test_trigger_text_stays_text_in_sql(dag, run, result, sql, value):
    shows = Shows(sql=sql)
    if run(shows, conf={"v": value}).state == "success":
        statement = result(shows, conf={"v": value})
        assert sqlite3.connect(":memory:").execute(statement).fetchall() == [(value,)]
    else:
        assert "parameters" in run(shows, conf={"v": value}).error


def test_sql_that_the_author_escapes_is_let_through(dag, result):
    shows = Shows(sql="SELECT '{{ params.v | replace(\"'\", \"''\") }}'")
    assert result(shows, conf={"v": "O'Neil"}) == "SELECT 'O''Neil'"


def test_a_sql_file_is_guarded_in_any_field(run, tmp_path):
    (tmp_path / "q.sql").write_text("SELECT '{{ params.v }}'")
    with DAG("d", template_searchpath=tmp_path):
        assert "SQL code" in run(Shows(text={"query": "q.sql"}), conf={"v": "'"}).error


def test_other_fields_get_any_text(dag, result):
    assert result(Shows(text="{{ params.v }}"), conf={"v": "'; $(x)"}) == "'; $(x)"


@given(
    quote=st.sampled_from(["'", '"']),
    before=st.sampled_from(["", ": \\' ; ", ': "\'" ; ', "# it's\n", ": a#'b' ; "]),
    value=st.text("a '\"\\$`;&|<>(){}*?!#~\n\r\t", max_size=6),
)
@settings(max_examples=300, deadline=None, database=None)
def test_what_is_let_into_quotes_reaches_the_program_unchanged(quote, before, value):
    before += f"printf %s {quote}"
    if SHELL.stays_text(before, value, before + quote):
        printed = subprocess.check_output(["bash", "-c", before + value + quote])
        assert printed.decode() == value
