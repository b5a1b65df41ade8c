import statistics

from chudf import udf


@udf
def spike_score(readings: list[float]) -> float:
    """How many standard deviations the last reading lies from the median of the others."""
    *history, last = readings
    if len(history) < 2:
        return 0.0
    spread = statistics.stdev(history)
    return (last - statistics.median(history)) / spread if spread else 0.0
