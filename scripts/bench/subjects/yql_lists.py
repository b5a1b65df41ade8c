from typing import Any


def lazy_len(xs: Any) -> Any:
    return len(xs)


def eager_len(xs: Any) -> Any:
    return len(xs)


def lazy_first(xs: Any) -> Any:
    return xs[0]


def eager_first(xs: Any) -> Any:
    return xs[0]


vars(eager_len)["_yql_lazy_input"] = False
vars(eager_first)["_yql_lazy_input"] = False
