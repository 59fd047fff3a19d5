"""What an XCom can carry."""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import attrs
import numpy as np
import pandas as pd
import pendulum
import pytest

from airflow_lite.sdk.datasets import Asset
from airflow_lite.sdk.decorators import task
from airflow_lite.sdk.xcom_codec import decode, encode
from airflow_lite.sdk.xcom_model import BaseXCom


@dataclass
class Order:
    day: date
    total: Decimal


@attrs.define
class Customer:
    orders: list


class Shouting(BaseXCom):
    @staticmethod
    def serialize_value(value, *, key, task_id):
        return BaseXCom.serialize_value(f"{task_id}/{key}/{value}")

    @staticmethod
    def deserialize_value(result):
        return BaseXCom.deserialize_value(result).upper()


@pytest.mark.parametrize(
    "value",
    [
        {"a": [1, 2.5, None, True, "数据", "\ud800"]},
        (1, ({2}, frozenset({3}))),
        b"\x00\xff",
        10**30,
        float("inf"),
        datetime(2024, 1, 2, 3, tzinfo=UTC),
        datetime(2024, 1, 2, 3),
        pendulum.datetime(2024, 10, 27, 2, 30, tz="Europe/Berlin"),
        timedelta(days=1, microseconds=5),
        [UUID(int=1), Path("/data"), Asset("name", "s3://bucket/key")],
        Customer([Order(date(2024, 1, 2), Decimal("1.10"))]),
        {"__classname__": "builtins.tuple", "__data__": [1]},
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_comes_back_as_it_was(value):
    restored = decode(encode(value))
    assert (restored, type(restored)) == (value, type(value))


def test_numpy_values_come_back():
    assert decode(encode([np.int64(1), np.float32(0.5), np.bool_(True)])) == [1, 0.5, True]
    np.testing.assert_array_equal(decode(encode(np.eye(2, dtype="int8"))), np.eye(2))


def test_a_data_frame_keeps_its_types_and_index():
    frame = pd.DataFrame(
        {
            "count": [1, 2],
            "share": [0.1, None],
            "name": ["a", None],
            "when": pd.to_datetime(["2024-01-01", None], utc=True),
        },
        index=pd.Index(["x", "y"], name="key"),
    )
    pd.testing.assert_frame_equal(decode(encode(frame)), frame)


def test_pickle_is_off_until_it_is_asked_for(configure):
    with pytest.raises(TypeError, match="do_xcom_push=False"):
        encode(range(3))
    configure(core__enable_xcom_pickling=True)
    text = encode(range(3))
    assert decode(text) == range(3)
    configure(core__enable_xcom_pickling=False)
    with pytest.raises(ValueError, match="enable_xcom_pickling"):
        decode(text)


@pytest.mark.parametrize("name", ["subprocess.Popen", "this.Zen"])
def test_stored_text_cannot_build_just_any_class(name):
    with pytest.raises((TypeError, ImportError), match=name):
        decode(json.dumps({"__classname__": name, "__data__": {}}))


def test_a_custom_backend_sees_values_both_ways(dag, result, configure):
    configure(core__xcom_backend=f"{__name__}.Shouting")

    @task
    def work(ti):
        ti.xcom_push("key", "value")
        return ti.xcom_pull(key="key")

    assert result(work()) == "work/return_value/WORK/KEY/VALUE"
