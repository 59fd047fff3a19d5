"""
### Counting words with TaskFlow

One task splits a text into lines, one instance of the next counts each line, and the last adds up.
Give it your own: `airflow-lite dags trigger word_count --conf '{"text": "to be or not to be"}'`.
"""

from collections import Counter
from datetime import datetime

from airflow.sdk import Param, dag, task

TEXT = """the tide comes in
the tide goes out
and the boats go with the tide"""


@dag(
    description="TaskFlow with dynamic mapping, in Airflow 3's style",
    schedule="@once",
    start_date=datetime(2024, 1, 1),
    params={"text": Param(TEXT, type="string", minLength=1)},
    doc_md=__doc__,
    tags=["example"],
)
def word_count():
    @task
    def split(params=None) -> list[str]:
        return params["text"].splitlines()

    @task
    def count(line: str):
        return dict(Counter(line.lower().split()))

    @task
    def most_common(counts):
        total = sum(map(Counter, counts), Counter())
        for word, times in total.most_common(3):
            print(f"{word}: {times}")
        return total.total()

    most_common(count.expand(line=split()))


word_count()
