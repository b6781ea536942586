"""Times PyTorch for the GPU benchmark.

Reads requests, "<operation> <rows> <length>", one a line. Answers each with
the median seconds, or with "error <cause>".
"""

import statistics
import sys
from typing import Callable

import torch

RUNS = 5
TOP_K = 8


def is_ordered_selection(data: torch.Tensor, keys: torch.Tensor,
                         indices: torch.Tensor) -> bool:
    return bool(torch.equal(data.gather(1, indices), keys)
                and (keys[:, 1:] >= keys[:, :-1]).all()
                and torch.equal(keys[:, 0], data.amin(1)))


def is_row_sum(data: torch.Tensor, sums: torch.Tensor) -> bool:
    return bool(torch.allclose(sums.double(), data.double().sum(1), rtol=1e-3))


def prepare(operation: str, data: torch.Tensor) -> Callable[[], object]:
    """Returns the call to time, having checked its result."""
    def sort() -> tuple[torch.Tensor, ...]:
        return tuple(torch.sort(data, dim=1, stable=True))

    def top_k() -> tuple[torch.Tensor, ...]:
        return tuple(torch.topk(data, TOP_K, dim=1, largest=False))

    if operation == "sort" and is_ordered_selection(data, *sort()):
        return sort
    if operation == "topk" and is_ordered_selection(data, *top_k()):
        return top_k
    if operation == "sum" and is_row_sum(data, data.sum(1)):
        return lambda: data.sum(1)
    if operation == "cumsum" and is_row_sum(data, data.cumsum(1)[:, -1]):
        return lambda: data.cumsum(1)
    raise ValueError(f"{operation} is unknown or gave a wrong result")


def seconds(call: Callable[[], object]) -> float:
    start = torch.cuda.Event(enable_timing=True)
    stop = torch.cuda.Event(enable_timing=True)
    start.record()
    call()
    stop.record()
    torch.cuda.synchronize()
    return float(start.elapsed_time(stop)) / 1e3


def main() -> None:
    for line in sys.stdin:
        operation, rows, length = line.split()
        try:
            data = torch.rand(int(rows), int(length), device="cuda")
            call = prepare(operation, data)
            answer = str(statistics.median(seconds(call) for _ in range(RUNS)))
        except (RuntimeError, ValueError) as error:
            answer = "error " + " ".join(str(error).split())
        print(answer, flush=True)


if __name__ == "__main__":
    main()
