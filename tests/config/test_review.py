import re

import pytest

from airflow_lite.config import review
from airflow_lite.config.example import example_file
from airflow_lite.config.given_secrets import new_masker
from airflow_lite.config.home import prepare_home
from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError


@pytest.fixture
def settings_of(tmp_path):
    def make(text="", **environment):
        (tmp_path / "airflow.cfg").write_text(text)
        return Settings({"AIRFLOW_HOME": str(tmp_path), **environment})

    return make


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[core]\nparalelism = 4", "Did you mean [core] parallelism?"),
        ("[core]\nload_exmples = False", "Did you mean [core] load_examples?"),
        ("[core]\ncatchup_by_default = False", "Did you mean [scheduler] catchup_by_default?"),
        ("[schedular]\nparsing_processes = 4", "Did you mean [scheduler] parsing_processes?"),
        ("[core]\nparallelism = many", "[core] parallelism = many is not valid"),
        ("[core]\ndagbag_import_timeout = nan", "use a number of seconds"),
        ("[core]\ndefault_timezone = Asia/Shangai", "Did you mean 'Asia/Shanghai'?"),
        ("[core]\ndags_folder = /srv/dags  # shared", "neither quotes nor a comment"),
        ("[core]\nexecutor = LocalExecuter", "Did you mean 'LocalExecutor'?"),
        ("[core]\ncheck_slas = False", "[core] check_slas is not supported"),
        ("[database]\nsql_alchemy_conn_secret = x", "Set sql_alchemy_conn or sql_alchemy_conn_cmd"),
        ("[scheduler]\nallowed_run_id_pattern = (", "regular expression"),
        ("[logging]\nlog_format = %%(mesage)s", "mesage"),
        ("[core]\nparalelism = 4\ndag_folder = x", "`config lint` lists 1 more."),
        ("parallelism = 4", "cannot be read"),
    ],
)
def test_a_faulty_file_is_refused_with_the_fix(settings_of, text, expected):
    with pytest.raises(UserError, match=re.escape(expected)):
        review.require_valid(settings_of(text))


@pytest.mark.parametrize(
    "name",
    [
        "AIRFLOW__CORE__PARALLELSIM",
        "AIRFLOW__COER__PARALLELISM",
        "AIRFLOW__SCHEDULER__PARALLELISM",
        "AIRFLOW_CORE_PARALLELISM",
        "AIRFLOW__CORE_PARALLELISM",
        "AIRFLOW__core__parallelism",
    ],
)
def test_a_nearly_right_variable_is_refused_with_the_right_one(settings_of, name):
    with pytest.raises(UserError, match=f"{name} is not .* AIRFLOW__CORE__PARALLELISM"):
        review.require_valid(settings_of(**{name: "4"}))


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("[shop]\nparalelism = 4\nexecutor = Ann", ["own", "own"]),
        ("[core]\nour_team = data\nload_examples = True", ["no effect", "no effect"]),
        ("[celery]\nanything = 1", ["no effect"]),
        ("[core]\ncheck_slas = True", ["default"]),
        ("[core]\ndag_concurrency = 4\nparallelism = 32", ["honoured", "default"]),
        ("[core]\nsql_alchemy_conn_cmd = false", ["honoured"]),
        ("[core]\nparallelism = 4\n[scheduler]\nparallelism = 4", ["honoured", "no effect"]),
        ("[core]\nexecutor = shop.executors.Mine", ["honoured"]),
    ],
)
def test_what_does_no_harm_is_accepted(settings_of, text, verdicts):
    assert [finding.verdict for finding in review.review(settings_of(text))] == verdicts


def test_a_variable_can_overrule_a_refused_line(settings_of):
    text = "[core]\ncheck_slas = False"
    [finding] = review.review(settings_of(text, AIRFLOW__CORE__CHECK_SLAS="True"))
    assert finding.problem is None


def test_the_example_with_every_line_in_force_gives_the_defaults(settings_of):
    findings = review.review(settings_of(example_file().replace("\n; ", "\n")))
    assert len(findings) == len(Settings.options())
    assert {finding.verdict for finding in findings} == {"default"}


def test_an_unreadable_file_is_not_taken_for_an_empty_one(tmp_path):
    with pytest.raises(UserError, match="cannot be read: Is a directory"):
        Settings({"AIRFLOW_CONFIG": str(tmp_path)})


def test_a_home_that_has_its_file_is_left_as_it_is(settings_of, tmp_path):
    prepare_home(settings_of("[core]"))
    assert [path.name for path in tmp_path.iterdir()] == ["airflow.cfg"]


def test_variables_in_any_value_are_expanded_and_then_kept_secret(settings_of, monkeypatch):
    monkeypatch.setenv("SLOTS", "7")
    monkeypatch.setenv("SIGNING", "from-the-vault")
    monkeypatch.setenv("MAIL", "from-the-shell")
    settings = settings_of(
        "[core]\nparallelism = ${SLOTS}\nfernet_key_cmd = echo $SLOTS\n"
        "[webserver]\nsecret_key = $SIGNING\n[mine]\nsize = $SLOTS$UNSET",
        AIRFLOW__SMTP__SMTP_PASSWORD="$MAIL",
    )
    assert (settings.parallelism, settings.fernet_key) == (7, ["$SLOTS"])
    assert (settings.secret_key, settings.smtp_password) == ("from-the-vault", "from-the-shell")
    assert "7$UNSET" in [each.text for each in review.given_settings(settings.source)]
    assert new_masker(settings).text("from-the-vault from-the-shell") == "*** ***"


def test_a_command_with_an_open_quote_is_reported_by_its_setting(settings_of):
    with pytest.raises(UserError, match="fernet_key_cmd could not be run: No closing"):
        assert settings_of("[core]\nfernet_key_cmd = echo 'x").fernet_key


@pytest.mark.parametrize("text", ["\nsmtp_password = s3cr3t", "[smtp]\nsmtp_password s3cr3t"])
def test_a_line_that_cannot_be_read_is_named_but_not_quoted(settings_of, text):
    with pytest.raises(UserError, match="line 2") as raised:
        settings_of(text)
    assert "s3cr3t" not in str(raised.value)


def test_the_logging_level_may_be_fatal(settings_of):
    assert settings_of("[logging]\nlogging_level = FATAL").logging_level == "fatal"
