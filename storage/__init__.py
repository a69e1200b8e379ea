"""The history database: SQLModel tables, views for users, migrations and queries."""
