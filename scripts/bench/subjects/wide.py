from datetime import datetime
from decimal import Decimal
from typing import Optional
from uuid import UUID


def wide(at: datetime, price: Decimal, id: UUID, note: Optional[str], tags: dict[str, int]) -> int:
    return at.hour + int(price) + (id.int & 255) + len(note or "") + sum(tags.values())
