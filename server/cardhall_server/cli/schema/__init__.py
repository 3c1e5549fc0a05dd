"""The protocol's types as JSON Schema, and the SDKs' types that are made from that."""
