import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError
from airflow_lite.core.records import ConnectionRecord
from airflow_lite.store import connections, schema, tables, variables
from airflow_lite.store.database import Store


@pytest.fixture
def settings(tmp_path, database_url):
    return Settings(
        {"AIRFLOW_HOME": str(tmp_path), "AIRFLOW__CORE__SQL_ALCHEMY_CONN": database_url}
    )


def test_the_named_head_is_the_latest_migration():
    assert ScriptDirectory(str(schema.migrations_folder())).get_current_head() == schema.HEAD


def test_the_migrations_add_up_to_the_declared_tables(sim):
    with sim.store.reading() as db:
        context = MigrationContext.configure(db, opts={"version_table": schema.VERSION_TABLE})
        assert compare_metadata(context, tables.metadata) == []


def test_migrating_again_keeps_the_data(sim):
    sim.set_pool("default_pool", 7)
    sim.store.migrate()
    with sim.store.reading() as db:
        assert db.scalar(text("SELECT slots FROM slot_pool")) == 7


def test_an_empty_database_names_the_command_that_sets_it_up(settings):
    with pytest.raises(UserError, match="db migrate"):
        Store.open(settings)


def test_a_database_of_apache_airflow_is_left_untouched(settings):
    store = Store(settings)
    with store.engine.begin() as db:
        for name in ("dag_run", "task_instance"):
            db.execute(text(f"CREATE TABLE {name} (id INTEGER)"))
    with pytest.raises(UserError, match="Apache Airflow"):
        store.migrate()
    assert sorted(inspect(store.engine).get_table_names()) == ["dag_run", "task_instance"]


def test_a_newer_schema_is_refused(sim):
    with sim.store.writing() as db:
        db.execute(text(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(UserError, match="newer"):
        Store.open(sim.store.settings)


def test_secrets_are_encrypted_at_rest(sim):
    cipher, record = (
        sim.store.cipher,
        ConnectionRecord(conn_id="c", password="hidden", extra="hidden"),
    )
    with sim.store.writing() as db:
        variables.put(db, variables.VariableRecord("v", "hidden 数据"), cipher)
        connections.put(db, record, cipher)
        stored = [
            db.execute(table.select()).all() for table in (tables.variable, tables.connection)
        ]
        assert "hidden" not in repr(stored)
        assert variables.find(db, "v", cipher).value == "hidden 数据"
        assert connections.find(db, "c", cipher) == record


def test_reserving_the_log_grows_it_and_stores_nothing(tmp_path):
    store = Store.open(Settings({"AIRFLOW_HOME": str(tmp_path)}), create=True)
    size = (tmp_path / "airflow.db").stat().st_size
    store.reserve_log()
    assert (tmp_path / "airflow.db-wal").stat().st_size > 1000 * 4096
    assert "ballast" not in inspect(store.engine).get_table_names()
    store.close()
    assert (tmp_path / "airflow.db").stat().st_size == size
