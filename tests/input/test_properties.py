"""Each parser gives back what was written, and refuses anything else without crashing."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airflow_lite.cli.connection_forms import read_connection
from airflow_lite.cli.data_files import read_mapping
from airflow_lite.cli.dates import parse_date
from airflow_lite.config.given_secrets import new_masker
from airflow_lite.config.ignore import is_ignored, rules_in
from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError
from airflow_lite.core.json_text import parse_json
from airflow_lite.operations.variable_files import exported, imported
from airflow_lite.sdk import xcom_codec
from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.masking import masker
from airflow_lite.web.arguments import parse_moment

quick = settings(max_examples=100, deadline=None, derandomize=True)
words = st.text(min_size=1, max_size=12)
lines = st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=12)
offsets = st.integers(-720, 840).map(lambda minutes: timezone(timedelta(minutes=minutes)))
moments = st.datetimes(datetime(1901, 1, 1), datetime(8000, 1, 1), timezones=offsets)
scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=8)
plain_data = st.recursive(
    scalars | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.dictionaries(words, inner),
    max_leaves=8,
)


def pieces(*parts):
    """Text made of a format's own parts gets further into its parser than random text does."""
    return st.lists(st.sampled_from(parts) | st.text(max_size=2), max_size=9).map("".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.fixture(scope="module", autouse=True)
def own_home(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AIRFLOW_HOME", str(folder / "home"))
        yield
    masker.cache_clear()  # Each Connection that was made has left its password there.


@quick
@given(moments, st.sampled_from("Tt "))
def test_a_moment_comes_back(moment, separator):
    text = moment.isoformat(separator)
    assert parse_date(text) == parse_moment(text, UTC) == moment


@quick
@given(pieces(*"2024 0001 9999 12 31 00 99 1e9 - / . : T Z + Jan pm UTC".split(), " "))
def test_any_text_is_a_moment_in_utc_or_is_refused(text):
    for parse in (parse_date, lambda text: parse_moment(text, UTC)):
        with suppress(UserError):
            assert parse(text).utcoffset() == timedelta()


@quick
@given(
    st.fixed_dictionaries(
        {"login": words, "password": words, "schema": words, "port": st.integers(1, 65535)}
    ),
    st.from_regex(r"(https://)?[A-Za-z][\w.-]{0,8}|::1|/run/pg", fullmatch=True),
    st.dictionaries(words, scalars, max_size=3),
)
def test_a_connection_comes_back_from_its_uri(parts, host, extra):
    uri = Connection("c", "http", host=host, extra=extra or None, **parts).get_uri()
    record = read_connection("c", uri)
    assert {name: getattr(record, name) for name in parts} == parts
    assert (record.host, json.loads(record.extra or "{}")) == (host, extra)


@quick
@given(pieces(*"pg:// :// @ : / ? # [ ] % %40 = & 80 { __extra__".split()))
def test_any_text_is_a_connection_or_is_refused(text):
    with suppress(UserError):
        assert read_connection("c", f"pg://{text}").conn_type == "pg"


@quick
@given(words.map("HIDDEN{}".format))
def test_any_password_in_the_environment_is_masked(folder, password):
    connection = Connection("c", "ftp", host="h", login="me", password=password)
    for text in (connection.get_uri(), connection.as_json()):
        known = new_masker(Settings({"AIRFLOW_HOME": str(folder), "AIRFLOW_CONN_C": text}))
        assert "HIDDEN" not in known.text(f"{text} {password}")


@quick
@given(pieces(*"1 - . e # % ( ) [ { } * , / .. true nan ² ٣ %(a)s %s ~ $ {9999999999}".split()))
def test_any_text_is_a_settings_value_or_is_refused(text):
    for parse in {each.parse for each in Settings.options()}:
        with suppress(ValueError, UserError):
            assert parse(text) == parse(text)


@quick
@given(lines, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_a_value_comes_back_from_a_cfg_and_an_env_file(folder, value, end, encoding):
    cfg, env = folder / "airflow.cfg", folder / "values.env"
    cfg.write_bytes(f"[smtp]{end}smtp_user = {value.replace('%', '%%')}{end}".encode(encoding))
    env.write_bytes(f'# Note{end}export NAME="{value}"{end}'.encode(encoding))
    assert Settings({"AIRFLOW_HOME": str(folder)}).smtp_user == value
    assert read_mapping(str(env)) == {"NAME": value}


@quick
@given(plain_data)
def test_json_and_exported_variables_come_back(value):
    assert parse_json(json.dumps(value), "It") == value
    stored = imported("k", value).value
    again = imported("k", parse_json(json.dumps(exported(stored)), "It", is_export=True)).value
    assert again == stored or json.loads(again) == json.loads(stored)


@quick
@given(
    st.recursive(
        st.one_of(
            scalars,
            st.floats(allow_nan=False),
            st.binary(),
            st.decimals(allow_nan=False),
            st.dates(),
            st.times(),
            st.timedeltas(timedelta(days=-9999), timedelta(days=9999)),
            st.uuids(),
            moments,
            st.frozensets(scalars),
        ),
        lambda inner: (
            st.lists(inner)
            | st.tuples(inner, inner)
            | st.dictionaries(words | st.sampled_from(["__classname__", "__data__"]), inner)
        ),
        max_leaves=8,
    )
)
def test_an_xcom_comes_back(value):
    assert xcom_codec.decode(xcom_codec.encode(value)) == value


@pytest.mark.filterwarnings("ignore::FutureWarning")
@quick
@given(pieces(*r"* ** / ! [ ] z-a \ ( ? . + # {9999999999}".split()), st.booleans())
def test_no_line_of_an_ignore_file_disturbs_the_next(tmp_path_factory, line, is_glob):
    root = tmp_path_factory.mktemp("dags")
    (root / ".airflowignore").write_text(f"{line}\nold.py\n", encoding="utf-8")
    rules = rules_in(str(root), str(root), "glob" if is_glob else "regexp")
    assert is_ignored(f"{root}/old.py", rules)
