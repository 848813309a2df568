"""Indexing and querying sharded Parquet with Apache Beam. It needs the `beam` extra."""
