"""As in ClickHouse's docs: `executable`, TabSeparated, and a flush for each row."""

import sys


def add() -> None:
    for line in sys.stdin:
        a, b = line.split("\t")
        print(int(a) + int(b))
        sys.stdout.flush()


def host() -> None:
    for line in sys.stdin:
        print(line.rstrip("\n").split("/")[2].lower())
        sys.stdout.flush()


def total() -> None:
    for line in sys.stdin:
        print(sum(map(int, line[1:-2].split(","))))
        sys.stdout.flush()


def wide() -> None:
    import json
    from datetime import datetime
    from decimal import Decimal
    from uuid import UUID

    for line in sys.stdin:
        at, price, id, note, tags = line.split("\t")
        print(
            datetime.fromisoformat(at).hour
            + int(Decimal(price))
            + (UUID(id).int & 255)
            + (0 if note == "\\N" else len(note))
            + sum(json.loads(tags.replace("'", '"')).values())
        )
        sys.stdout.flush()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
