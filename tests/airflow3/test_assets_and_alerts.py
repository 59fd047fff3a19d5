from tests.support.waiting import wait_for


def test_state_outlives_a_try_and_belongs_to_one_instance_or_one_asset(deployment):
    deployment.add_dag(
        "kept",
        """
        from airflow.sdk import Asset

        ORDERS = Asset("orders")
        with DAG("kept", **ONCE):
            @task(retries=1, retry_delay=0)
            async def resumes(job, task_state_store, ti):
                if ti.try_number == 1:
                    await task_state_store.aset("job", {"id": job})
                    task_state_store.set("brief", 1, retention=timedelta(0))
                    task_state_store.set("deleted", 1)
                    task_state_store.delete("deleted")
                    raise RuntimeError
                note("found", [task_state_store.get(k, "-") for k in ("job", "brief", "deleted")])

            @task(outlets=[ORDERS])
            def writes(asset_state_store):
                asset_state_store.set("mark", 5)

            @task(inlets=[ORDERS, Asset("other")])
            def reads(asset_state_store):
                note("marks", [asset_state_store[a].get("mark") for a in (ORDERS, Asset("other"))])

            resumes.expand(job=["a", "b"]) >> writes() >> reads()
        """,
    )
    deployment.start()
    assert deployment.wait_for_runs("kept") == ["success"]
    assert sorted(deployment.notes("found")) == [f"[{{'id': '{job}'}}, '-', '-']" for job in "ab"]
    assert deployment.notes("marks") == ["[5, None]"]


def test_a_watcher_starts_a_run_for_each_event(deployment):
    deployment.add_dag(
        "watched",
        """
        from airflow.providers.standard.triggers.file import DirectoryFileDeleteTrigger
        from airflow.sdk import Asset, AssetWatcher

        trigger = DirectoryFileDeleteTrigger(directory=str(HOME), filename="go", poke_interval=0.05)
        with DAG("watched", schedule=[Asset("flag", watchers=[AssetWatcher("flag", trigger)])]):
            task(task_id="react")(lambda triggering_asset_events: note(
                "extras", [e.extra for es in triggering_asset_events.values() for e in es]
            ))()
        """,
    )
    deployment.start()
    for count in (1, 2):
        (deployment.home / "go").touch()
        extras = deployment.wait_for_notes("extras", count)
    assert extras == ["[{'from_trigger': True, 'payload': True}]"] * 2


def test_the_asset_sensor_counts_the_updates_that_match(deployment):
    deployment.add_dag(
        "sensed",
        """
        from airflow.providers.standard.sensors.asset import AssetEventSensor, RunAfter
        from airflow.sdk import Asset, AssetAlias

        SALES, LATEST = Asset("sales"), AssetAlias("latest")
        with DAG("sensed", **ONCE, default_args={"timeout": 0, "soft_fail": True}):
            @task(outlets=[SALES, LATEST])
            def publish(outlet_events):
                outlet_events[SALES].add_partitions(["eu-1", "eu-2", "us-1"])
                outlet_events[LATEST].add(Asset("report"), {"kind": "final"})

            def sensor(name, asset=SALES, **filters):
                return AssetEventSensor(task_id=name, asset=asset, poke_interval=0, **filters)

            publish() >> [
                sensor("eu", partition_key_regexp_pattern="^eu", expected_count=2),
                sensor("alias", LATEST, extra={"kind": "final"}),
                sensor("too_many", after=RunAfter(), expected_count=2, count_policy="exact"),
                sensor("too_early", before="{{ ds }}"),
                sensor("other_key", partition_key="asia"),
            ]
        """,
    )
    deployment.start()
    deployment.wait_for_runs("sensed")
    states = deployment.task_states("sensed")
    assert {name for name in states if states[name] == "success 1"} == {"publish", "eu", "alias"}
    assert deployment.run_states("sensed") == ["success"]


def test_only_a_deadline_that_passes_before_the_run_ends_calls_back(deployment):
    deployment.add_dag(
        "timed",
        """
        from airflow.sdk import AsyncCallback, DeadlineAlert, DeadlineReference as From

        async def missed(context, name):
            note("missed", f"{name} {context['dag_run']['dag_id']}")

        def alert(name, reference, seconds):
            callback = AsyncCallback(missed, {"name": name})
            return DeadlineAlert(reference, timedelta(seconds=seconds), callback)

        with DAG("timed", **ONCE, deadline=[
            alert("ample", From.DAGRUN_QUEUED_AT, 3600),
            alert("no history", From.AVERAGE_RUNTIME(), 0),
            alert("tight", From.DAGRUN_QUEUED_AT, 0.1),
        ]):
            task(task_id="slow")(lambda: hold("slow"))()
        """,
    )
    deployment.start()
    deployment.wait_for_notes("missed")
    deployment.release("slow")
    deployment.wait_for_runs("timed")
    assert deployment.notes("missed") == ["tight timed"]


def test_a_custom_weight_rule_gives_each_try_its_priority(deployment):
    strategy = """
        from airflow.task.priority_strategy import PriorityWeightStrategy

        class Rule(PriorityWeightStrategy):
            def get_weight(self, ti):
                return %s

        with DAG("weighed", **ONCE):
            @task(weight_rule=Rule(), retries=1, retry_delay=0)
            def work(ti):
                note("weights", ti.priority_weight)
                assert ti.try_number == 2

            work()
        """
    deployment.add_dag("weighed", strategy % "10 - ti.try_number")
    deployment.add_dag("needs_a_run", strategy % "ti.dag_run.conf['weight']")
    deployment.start()
    assert deployment.wait_for_notes("weights", 2) == ["10", "9"]
    ((error,),) = wait_for(lambda: deployment.query("SELECT stacktrace FROM import_error"))
    assert "The weight_rule of 'work' reads 'dag_run'" in error


def test_a_template_reads_updates_by_name_and_bash_returns_several_outputs(deployment):
    deployment.add_dag(
        "named",
        """
        import json
        from airflow.sdk import Asset

        ROWS = Asset("rows", "file://rows")
        with DAG("named", **ONCE):
            @task(outlets=[ROWS])
            def write(outlet_events):
                outlet_events.for_asset(uri="file://rows").extra = {"count": 3}

            @task.bash(inlets=[ROWS], multiple_outputs=True, output_processor=json.loads)
            def read():
                return "echo '{{ inlet_events.for_asset(name='rows')[-1].extra | tojson }}'"

            write() >> (found := read())
            task(task_id="report")(note)("counts", found["count"])
        """,
    )
    deployment.start()
    assert deployment.wait_for_notes("counts") == ["3"]
