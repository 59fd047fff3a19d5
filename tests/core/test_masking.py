from hypothesis import assume, given, settings
from hypothesis import strategies as st

from airflow_lite.core.masking import Masker


@settings(derandomize=True)
@given(st.text(min_size=1), st.text(), st.text())
def test_a_secret_never_survives_in_text(secret, before, after):
    assume("*" not in secret and secret != "airflow")
    masker = Masker()
    masker.add(secret)
    assert secret not in masker.text(before + secret + after)


def test_only_sensitive_names_of_a_dict_are_secrets():
    masker = Masker()
    masker.add({"region": "north", "auth": {"api_key": "k/1"}})
    assert masker.text("north k/1 k%2F1") == "north *** ***"


def test_values_under_sensitive_names_are_hidden_unseen():
    assert Masker(["pin"]).value({"a": [{"PIN": 1}], "b": 2}) == {"a": [{"PIN": "***"}], "b": 2}
