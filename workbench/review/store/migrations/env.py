"""Alembic's entry point. The connection comes from `Connection.create`."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="workbench_version")
with context.begin_transaction():
    context.run_migrations()
