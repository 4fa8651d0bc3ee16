"""Breaks parallel fits on purpose, many times over: python -m tests.worker_faults [ROUNDS]

Each fit would take an hour. Every one must end promptly, with its status, and leave nothing.
It reads /proc, so it needs Linux.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .support import COMMAND, DATA, ROOT

# Who gets which signal, and then the command's status and the start of its message.
FAULTS = {
    "Ctrl-C": ("all", signal.SIGINT, 130, "error: interrupted\n"),
    "terminated": ("parent", signal.SIGTERM, 143, "error: terminated\n"),
    "worker killed": ("worker", signal.SIGKILL, 3, "error: a worker process died"),
    "parent killed": ("parent", signal.SIGKILL, -9, ""),
}


def running_in_group(leader):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, group, *_ = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(group) == leader and state != "Z":
            found.append(int(path.parent.name))
    return found


def workers_of(parent):
    """The rest of its group, without Python's own helper."""
    others = [pid for pid in running_in_group(parent) if pid != parent]
    return [
        pid
        for pid in others
        if b"resource_tracker" not in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def cause(fault, delay, while_sending):
    """With `while_sending`, the parent is paused until the workers are stuck on full pipes."""
    victim, number, status, message = FAULTS[fault]
    job = ["fit", DATA / "boston_train.csv", "--target", "medv", "--trees", "900000", "--jobs", "2"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [*COMMAND, *job, "--save", Path(folder, "m")],
            cwd=ROOT,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as child,
    ):
        try:
            eventually(lambda: len(workers_of(child.pid)) == 2)
            workers = workers_of(child.pid)
            time.sleep(delay)
            if while_sending:
                os.kill(child.pid, signal.SIGSTOP)
                eventually(
                    lambda: all(") S " in Path(f"/proc/{pid}/stat").read_text() for pid in workers)
                )
            os.kill({"all": -child.pid, "parent": child.pid, "worker": workers[0]}[victim], number)
            os.kill(child.pid, signal.SIGCONT)
            assert child.wait(30) == status
            eventually(lambda: not running_in_group(child.pid))
        finally:
            for pid in running_in_group(child.pid):
                os.kill(pid, signal.SIGKILL)
        complaint = child.stderr.read()
        assert complaint.startswith(message) and "Traceback" not in complaint, complaint
        assert os.listdir(folder) == []


if __name__ == "__main__":
    rng, rounds = random.Random(0), int(sys.argv[1]) if sys.argv[1:] else 50
    for _ in range(rounds):
        for fault in FAULTS:
            cause(fault, rng.choice([0, 0.2]) * rng.random(), while_sending=rng.random() < 0.5)
    print(f"{rounds * len(FAULTS)} broken fits, each ended promptly and left nothing")
