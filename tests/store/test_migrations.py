import pytest
import sqlalchemy as sql
from alembic.script import ScriptDirectory

from crawler.errors import SetupError
from crawler.settings import Settings
from crawler.store import migrations, schema
from crawler.store.database import Database


def described(connection):
    """Everything about the schema but the order of columns, which a later migration cannot choose."""
    inspector = sql.inspect(connection)
    return {
        table: (
            {column["name"]: (str(column["type"]), column["nullable"]) for column in inspector.get_columns(table)},
            inspector.get_pk_constraint(table)["constrained_columns"],
            sorted(unique["column_names"] for unique in inspector.get_unique_constraints(table)),
            set(
                connection.scalars(
                    sql.text("SELECT sql FROM sqlite_master WHERE type = 'index' AND tbl_name = :t"), {"t": table}
                )
            ),
            connection.scalar(
                sql.text("SELECT sql LIKE '%WITHOUT ROWID%' FROM sqlite_master WHERE name = :t"), {"t": table}
            ),
        )
        for table in inspector.get_table_names()
    }


def test_the_migrations_give_the_schema_that_a_new_archive_has(tmp_path):
    with Database(Settings(data=tmp_path), create=True) as database, database.reading() as connection:
        new = described(connection)
    with sql.create_engine("sqlite://").begin() as connection:
        migrations.upgrade(connection)
        assert described(connection) == new
        assert ScriptDirectory.from_config(migrations.configuration(connection)).get_current_head() == schema.REVISION


def test_an_archive_from_a_newer_version_is_refused(tmp_path):
    with Database(Settings(data=tmp_path), create=True) as database, database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SetupError, match="newer version"):
        Database(Settings(data=tmp_path))
