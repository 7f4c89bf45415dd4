"""Writing safetensors weights as GGUF, a tensor at a time, so that memory stays flat."""

from collections.abc import Callable
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - importing it teaches NumPy bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Weights = NDArray[np.float32]

SLICE_ROWS = 8192  # Only vocabulary matrices are taller, and they would take hundreds of MB as float32.


def write_gguf(
    writer: gguf.GGUFWriter,
    weights: Path,
    names: dict[str, str],
    quantization: Callable[[str], gguf.GGMLQuantizationType],
    adjust: Callable[[str, Weights], Weights],
    report: Callable[[int, int], None],
) -> None:
    """Write `writer`'s metadata, then the tensors in `names`, which maps each to its name in GGUF.

    `adjust` may change a tensor before it is quantized; a very tall one comes to it in slices.
    """
    with safe_open(weights, "numpy") as file:
        shapes = {name: file.get_slice(name).get_shape() for name in names}
    kinds = {
        name: quantization(names[name]) if len(shapes[name]) > 1 else gguf.GGMLQuantizationType.F32 for name in names
    }
    sizes = {name: int(np.prod(gguf.quant_shape_to_byte_shape(shapes[name], kinds[name]))) for name in names}
    try:
        for name in names:
            writer.add_tensor_info(names[name], shapes[name], np.dtype(np.float32), sizes[name], kinds[name])
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done = 0
        for name in names:
            slices = (_read(weights, name, start) for start in range(0, shapes[name][0], SLICE_ROWS))
            writer.write_tensor_data(
                np.concatenate([gguf.quantize(adjust(name, rows), kinds[name]) for rows in slices])
            )
            done += sizes[name]
            report(done, sum(sizes.values()))
    finally:
        writer.close()


def gguf_names(weights: Path, architecture: gguf.MODEL_ARCH, layers: int) -> dict[str, str]:
    """Each tensor's name in GGUF, for the tensors that llama.cpp knows."""
    known = gguf.get_tensor_name_map(architecture, layers)
    with safe_open(weights, "numpy") as file:
        names = {name: known.get_name(name, try_suffixes=(".weight", ".bias")) for name in file.keys()}  # noqa: SIM118
    return {name: renamed for name, renamed in names.items() if renamed}


def _read(weights: Path, name: str, start: int) -> Weights:
    # The file is mapped anew for each slice: pages that stay mapped count as the process's memory.
    with safe_open(weights, "numpy") as file:
        tensor = file.get_slice(name)
        return np.asarray(tensor[start : min(start + SLICE_ROWS, tensor.get_shape()[0])], dtype=np.float32)
