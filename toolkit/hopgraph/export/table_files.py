"""Writing a table as CSV, Parquet or numpy arrays, one run of rows at a time."""

import csv
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, TextIO

import numpy as np

from hopgraph.arrays import Array, offsets_of
from hopgraph.errors import InputError, require_extra
from hopgraph.model.board import OPEN, STONE, WALL
from hopgraph.model.model import Model
from hopgraph.search import expansion
from hopgraph.wording import as_cell
from hopgraph.writing import require_writable

Run = dict[str, Sequence[Any]]
"""Some rows, by column. Any value may be None."""

Writer = Callable[[TextIO, dict[str, type], Iterable[Run], Model | None], None]

_NULLS = {int: -1, float: np.nan, str: ""}  # numpy has no null
_SCENERY = {OPEN: 0, WALL: -1, STONE: -2}


def writer_for(path: Path) -> Writer:
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        raise InputError(f"with `states`, end {path} in {', '.join(_WRITERS)}")
    if writer is write_parquet:
        require_extra("parquet", "pyarrow")
    require_writable(path)
    return writer


def _csv(file: TextIO, types: dict[str, type], runs: Iterable[Run], model: Model | None) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(types)
    for run in runs:
        if model is None:  # the texts are then the user's
            run |= {name: list(map(as_cell, run[name])) for name in run if types[name] is str}
        writer.writerows(zip(*run.values(), strict=True))


def write_parquet(
    file: TextIO, types: dict[str, type], runs: Iterable[Run], model: Model | None
) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    arrow = {int: pa.int64(), float: pa.float64(), str: pa.string()}

    def column(values: Sequence[Any], kind: type) -> Any:
        """`pyarrow.array` would import pandas, which takes longer than writing most tables."""
        is_valid = np.array([each is not None for each in values])
        if kind is str:
            texts = [each.encode() if each else b"" for each in values]
            offsets = offsets_of(np.fromiter(map(len, texts), np.int64)).astype(np.int32)
            buffers: list[Any] = [offsets, b"".join(texts)]
        else:
            buffers = [_array(values, kind)]
        wrapped = list(map(pa.py_buffer, [np.packbits(is_valid, bitorder="little"), *buffers]))
        return pa.Array.from_buffers(arrow[kind], len(values), wrapped)

    schema = pa.schema([(name, arrow[kind]) for name, kind in types.items()])
    with parquet.ParquetWriter(file.buffer, schema) as writer:
        for run in runs:
            columns = [column(run[name], kind) for name, kind in types.items()]
            writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=schema))


def _npz(file: TextIO, types: dict[str, type], runs: Iterable[Run], model: Model | None) -> None:
    """`np.savez` would hold the whole table in memory. Here each array is spooled to a file."""

    def arrays_of(run: Run) -> dict[str, Array]:
        arrays = {name: _array(run[name], kind) for name, kind in types.items()}
        return arrays | ({"boards": _boards(model, arrays["state_id"])} if model else {})

    like = arrays_of(dict.fromkeys(types, ()))
    with ExitStack() as stack:
        spools = {name: stack.enter_context(tempfile.TemporaryFile()) for name in like}
        sizes = []
        for run in runs:
            sizes.append(len(run["state_id"]))
            for name, array in arrays_of(run).items():
                np.save(spools[name], array)
                like[name] = np.concatenate([like[name], array[:0]])  # the widest text so far
        with zipfile.ZipFile(file.buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, spool in spools.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    _join(member, spool, like[name], sizes)
            if model:
                with archive.open("marks.npy", "w") as member:
                    np.save(member, [OPEN, *(kind.marks[0] for kind in model.kinds), STONE, WALL])


def _join(member: IO[bytes], spool: IO[bytes], like: Array, sizes: list[int]) -> None:
    header = np.lib.format.header_data_from_array_1_0(like)
    np.lib.format.write_array_header_1_0(member, header | {"shape": (sum(sizes), *like.shape[1:])})
    spool.seek(0)
    for _ in sizes:
        member.write(np.load(spool).astype(like.dtype).tobytes())


def _array(values: Sequence[Any], kind: type) -> Array:
    null = _NULLS[kind]
    return np.array([null if each is None else each for each in values], kind)


def _boards(model: Model, states: Array) -> Array:
    """Each state's squares: the number of a piece's kind, from 1, or else as in _SCENERY."""
    board = model.board
    ground = np.array([_SCENERY[mark] for row in board.marks for mark in row], np.int8)
    boards = np.tile(ground, (len(states), 1))
    places = (np.array(board.squares) - 1) @ (stride := (board.cols, 1))
    for kind, held in expansion.masks_of(model, states).items():
        state, cell = np.nonzero(held[:, None] >> np.arange(model.cells) & 1)
        boards[state, places[cell]] = kind + 1
    cells, _ = expansion.cells_and_images(model, states)
    for anchors, kind in zip(cells.T, model.kind_of, strict=True):
        squares = places[anchors, None] + np.array(model.kinds[kind].shape) @ stride
        np.put_along_axis(boards, squares, kind + 1, axis=1)
    return boards.reshape(-1, board.rows, board.cols)


_WRITERS: dict[str, Writer] = {".csv": _csv, ".parquet": write_parquet, ".npz": _npz}
