from chudf import udf

CODES = {key: key * 7 % 1000003 for key in range(1_000_000)}


@udf
def look_up(a: int) -> int:
    return CODES.get(a, -1)
