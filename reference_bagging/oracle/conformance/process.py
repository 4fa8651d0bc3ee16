"""One long-lived program that answers a JSON line with a JSON line, and may misbehave."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from reprlib import repr as brief
from threading import Thread
from typing import Any

from ...errors import InputError
from ...formats.files import parse_json, to_json
from .protocol import PROTOCOL, LostError
from .requests import Json

LONGEST_REPLY = 2**24  # bytes
START_UP_SECONDS = 30.0


class Process:
    """Starts the program when it is first needed, and again after it has been lost."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.command, self.timeout, self.asked = list(command), timeout, 0
        self.child: Any = None

    def hello(self) -> Any:
        """Start the program and return its greeting."""
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(self.command, stdin=pipe, stdout=pipe, start_new_session=True)
        greeting = {"op": "hello", "protocol": PROTOCOL}
        return self.exchange(greeting, max(self.timeout, START_UP_SECONDS))

    def ask(self, request: Json) -> Any:
        """The reply to one fit request."""
        if self.child is None:
            self.hello()
        return self.exchange({"op": "fit", **request}, self.timeout)

    def exchange(self, message: Json, timeout: float) -> Any:
        """Send a line and read one. Whatever goes wrong, the program is stopped."""
        self.asked += 1
        child, lines = self.child, SimpleQueue[bytes]()
        sent = to_json({"id": self.asked, **message}).encode() + b"\n"

        def talk() -> None:  # in a thread, since writing can block as well as reading
            try:
                child.stdin.write(sent)
                child.stdin.flush()
                lines.put(child.stdout.readline(LONGEST_REPLY + 1))
            except (OSError, ValueError):
                lines.put(b"")

        Thread(target=talk, daemon=True).start()
        try:
            line = lines.get(timeout=timeout)
            if not line:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(1)
                raise InputError(f"the program ended without a reply (exit status {child.poll()})")
            if len(line) > LONGEST_REPLY:
                raise InputError(f"the reply is longer than the limit of {LONGEST_REPLY:,} bytes")
            reply = parse_json(line, f"the reply {brief(line.decode(errors='replace'))}")
            if not isinstance(reply, dict) or reply.get("id") != self.asked:
                raise InputError(f'the reply {brief(reply)} does not repeat "id": {self.asked}')
        except (Empty, InputError) as error:
            self.close()
            raise LostError(str(error) or f"no reply within {timeout:g} s") from None
        return reply

    def close(self, patience: float = 0) -> None:
        """Stop the program and anything it started; with `patience`, let it finish first."""
        child = self.child
        if child is None:
            return
        if patience:
            Thread(target=close_quietly, args=[child.stdin], daemon=True).start()
            with suppress(subprocess.TimeoutExpired):
                child.wait(patience)
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL) if hasattr(os, "killpg") else child.kill()
        self.child = None  # only now, so that a close that is interrupted can be tried again
        child.wait()
        Thread(target=close_quietly, args=[child.stdin, child.stdout], daemon=True).start()


def close_quietly(*pipes: Any) -> None:
    """Closing waits for a blocked read or write, and fails if the other end is gone."""
    for pipe in pipes:
        with suppress(OSError):
            pipe.close()
