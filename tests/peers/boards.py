"""Building exports for a board and measuring them. The tests and the benchmark share it."""

import warnings

import numpy as np

from ..support import run
from .conftest import program

with np.errstate():  # importing it makes every NumPy warning an error, in all later code
    import emlearn

CORTEX_M4 = "-Os -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16"
BARE = "-ffunction-sections -fdata-sections -Wl,--gc-sections -nostartfiles --specs=nano.specs"
LIBRARY_STACK = 32  # bytes, for the compiler's own arithmetic, which -fstack-usage cannot see


def cortex_m4(source, entries, folder):
    """(flash, RAM) of a program that holds these functions, with all that they call and read."""
    (folder / "board.c").write_text(source)
    roots = [f"-Wl,-e,{entries[0]}", *(f"-Wl,-u,{name}" for name in entries)]
    options = [*CORTEX_M4.split(), *BARE.split(), f"-I{emlearn.includedir}", "-fstack-usage"]
    run(program("arm-none-eabi-gcc"), *options, *roots, "board.c", "-o", "board", cwd=folder)
    sizes = run(program("arm-none-eabi-size"), "board", cwd=folder).stdout.splitlines()[1]
    text, data, zeroed = map(int, sizes.split()[:3])
    frames = [line.split("\t") for line in (folder / "board.su").read_text().splitlines()]
    kept = run(program("arm-none-eabi-nm"), "board", cwd=folder).stdout.split()
    stack = sum(int(size) for where, size, _ in frames if in_program(where.split(":")[-1], kept))
    return text + data, data + zeroed + stack + LIBRARY_STACK


def in_program(function, symbols):
    return any(symbol.split(".")[0] == function.split(".")[0] for symbol in symbols)


def our_source(model, folder, float32):
    model.export(folder / "model.c", float32=float32)
    return (folder / "model.c").read_text()


def flash(model, folder, float32=False):
    return cortex_m4(our_source(model, folder, float32), ["model_predict"], folder)[0]


def emlearn_source(forest, method, dtype):
    """emlearn's C for a scikit-learn forest, with an entry point like ours."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        source = emlearn.convert(forest, method=method, dtype=dtype).save(name="peer")
    call = f"peer_predict(x, {forest.n_features_in_})"
    kind = "int" if hasattr(forest, "classes_") else "float"
    return f"{source}\n{kind} model_predict(const {dtype} *x) {{ return {call}; }}\n"


def n_nodes(model):
    return sum(map(len, model.trees_))


def compile_for_micropython(model, rows, folder):
    """Leave model.mpy and the rows in the folder, and return the export's own estimate."""
    needs = model.export(folder / "model.py")
    run(program("mpy-cross"), "model.py", cwd=folder)
    (folder / "model.py").unlink()
    (folder / "rows.txt").write_text("".join(f"{row!a}\n" for row in rows))
    return needs


def answers_in_heap(folder, heap):
    """What MicroPython prints for those rows; None if the heap is too small."""
    main = "import model\nfor line in open('rows.txt'): print(model.predict(eval(line)))"
    command = program("micropython"), "-X", f"heapsize={heap}", "-c", main
    done = run(*command, cwd=folder, check=False)
    if "MemoryError" in done.stdout + done.stderr:
        return None
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


def least_heap(folder):
    """The smallest heap in which they run, to the nearest 2%."""
    low, high = 8_000, 4_000_000
    while high > 1.02 * low:
        middle = int((low * high) ** 0.5)
        low, high = (low, middle) if answers_in_heap(folder, middle) else (middle, high)
    return high
