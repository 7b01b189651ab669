"""The little that query graphs need to know of a KB's properties."""

from enum import StrEnum
from typing import Protocol

from query_graph.graph import SUBJECT, VALUE, Hop


class Datatype(StrEnum):
    ITEM = "item"
    TIME = "time"
    QUANTITY = "quantity"
    TEXT = "text"


class Schema(Protocol):
    def datatype(self, property: str) -> Datatype: ...


def role_datatype(schema: Schema, property: str, role: str) -> Datatype:
    """What kind of value fills `role` in a statement of `property`."""
    if role == SUBJECT:
        return Datatype.ITEM
    return schema.datatype(property if role == VALUE else role)


def target_datatype(schema: Schema, hop: Hop) -> Datatype:
    return role_datatype(schema, hop.property, hop.target)
