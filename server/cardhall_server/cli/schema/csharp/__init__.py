"""The schema as C# 9 records, which read and write themselves without reflection."""

from cardhall_server.cli.schema.csharp.source import csharp

__all__ = ["csharp"]
