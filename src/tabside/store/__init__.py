"""Keeps everything in SQLite or MariaDB, with one repository class for each kind of record."""
