from hypothesis import given, settings
from hypothesis import strategies as st

from airflow_lite.wire.frames import frame, take_message
from airflow_lite.wire.journal import Journal
from airflow_lite.wire.messages import Began, Tickets


@settings(derandomize=True)
@given(st.lists(st.lists(st.text()).map(Tickets)), st.integers(1, 50))
def test_messages_arrive_whole_however_the_stream_is_cut(messages, size):
    data, stream, received = b"".join(map(frame, messages)), bytearray(), []
    for start in range(0, len(data), size):
        stream += data[start : start + size]
        while (message := take_message(stream)) is not None:
            received.append(message)
    assert received == messages


@settings(derandomize=True)
@given(st.binary())
def test_a_journal_is_read_as_far_as_it_is_intact(tmp_path_factory, rubbish):
    path = tmp_path_factory.getbasetemp() / "journal"
    path.write_bytes(frame(Began(7)) + rubbish)
    assert Journal.read(str(path)) == Journal(exists=True, pid=7)
