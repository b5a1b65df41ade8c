"""Type hints that name a ClickHouse type. `Annotated[T, "Type"]` names any other."""

import datetime
import ipaddress
import uuid
from typing import Annotated, Any

Int8 = Annotated[int, "Int8"]
Int16 = Annotated[int, "Int16"]
Int32 = Annotated[int, "Int32"]
Int64 = Annotated[int, "Int64"]
Int128 = Annotated[int, "Int128"]
Int256 = Annotated[int, "Int256"]
UInt8 = Annotated[int, "UInt8"]
UInt16 = Annotated[int, "UInt16"]
UInt32 = Annotated[int, "UInt32"]
UInt64 = Annotated[int, "UInt64"]
UInt128 = Annotated[int, "UInt128"]
UInt256 = Annotated[int, "UInt256"]
BFloat16 = Annotated[float, "BFloat16"]
Float32 = Annotated[float, "Float32"]
Float64 = Annotated[float, "Float64"]
Bool = Annotated[bool, "Bool"]
String = Annotated[str, "String"]
Date = Annotated[datetime.date, "Date"]
Date32 = Annotated[datetime.date, "Date32"]
DateTime = Annotated[datetime.datetime, "DateTime('UTC')"]
DateTime64 = Annotated[datetime.datetime, "DateTime64(6, 'UTC')"]
Time = Annotated[datetime.timedelta, "Time"]
Time64 = Annotated[datetime.timedelta, "Time64(6)"]
UUID = Annotated[uuid.UUID, "UUID"]
IPv4 = Annotated[ipaddress.IPv4Address, "IPv4"]
IPv6 = Annotated[ipaddress.IPv6Address, "IPv6"]
Dynamic = Annotated[Any, "Dynamic"]
JSON = Annotated[dict[str, Any], "JSON"]
Point = Annotated[tuple[float, float], "Point"]
Ring = Annotated[list[tuple[float, float]], "Ring"]
Polygon = Annotated[list[list[tuple[float, float]]], "Polygon"]

# fmt: off
__all__ = [
    "JSON", "UUID", "BFloat16", "Bool", "Date", "Date32", "DateTime", "DateTime64", "Dynamic",
    "Float32", "Float64", "IPv4", "IPv6", "Int8", "Int16", "Int32", "Int64", "Int128", "Int256",
    "Point", "Polygon", "Ring", "String", "Time", "Time64", "UInt8", "UInt16", "UInt32", "UInt64",
    "UInt128", "UInt256",
]
# fmt: on
