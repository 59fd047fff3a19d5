import json
import pickle
from contextlib import suppress
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airflow_lite.sdk.xcom_codec import decode
from airflow_lite.store.importing.pickles import plain_data
from airflow_lite.store.importing.values import xcom_value

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
DATA = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner) | st.tuples(inner)
)


@given(DATA, st.integers(0, pickle.HIGHEST_PROTOCOL))
def test_plain_data_is_read_from_every_protocol(value, protocol):
    assert plain_data(pickle.dumps([value, value], protocol)) == [value, value]


@given(st.binary(max_size=30))
def test_a_damaged_pickle_raises_only_value_errors(junk):
    with suppress(ValueError):
        json.dumps(xcom_value(b"\x80\x04" + junk))


def test_an_object_is_refused():
    with pytest.raises(ValueError, match="holds an object"):
        plain_data(pickle.dumps({"day": date(2024, 1, 1)}))


def test_text_of_python_2_is_read_as_utf_8():
    assert plain_data(b"\x80\x02U\x05caf\xc3\xa9q\x00.") == "café"


def test_tagged_values_come_back_as_their_types():
    zone = {"__classname__": "builtins.tuple", "__data__": ["UTC", "a.Timezone", 1, True]}
    moment = {"__classname__": "datetime.datetime", "__data__": {"timestamp": 86400, "tz": zone}}
    revived = decode(json.dumps(xcom_value(json.dumps([moment]).encode())))
    assert revived == [datetime(1970, 1, 2, tzinfo=UTC)]
    assert decode(json.dumps(xcom_value(pickle.dumps(({1}, b"x"))))) == ({1}, b"x")
