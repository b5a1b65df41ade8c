#!/usr/bin/env chudf
def my_function(numbers: list[int]) -> int:
    return sum(numbers)
