"""Keep PDFium in a child process, so that a file which crashes or stalls it harms nothing.

PDFium cannot be interrupted, and is not safe in threads. One child serves all of a process's
files in turn; it ends when its input closes, and is replaced if it dies.
"""

import atexit
import marshal
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Timer
from typing import Any

from byline.documents.pdf.lines import PdfPage, build_page
from byline.errors import Extra

MAX_BYTES = 100 << 20
MAX_SECONDS = 30.0


class UnreadablePdf(Exception):
    """The file cannot be read. The message tells the user why, and what to do."""


@dataclass(frozen=True, slots=True)
class PdfContent:
    page_count: int
    stated_title: str
    """The title in the file's properties. It is often only a file name or a template's title."""
    pages: tuple[PdfPage, ...]
    sample: tuple[str, ...]
    """The bare text of some pages, from the first to the last."""


def load(pdf: bytes, *, first: int = 0, pages: int = 1, texts: int = 0) -> PdfContent:
    Extra.DISCOVERY.require("Reading a PDF")
    if len(pdf) > MAX_BYTES:
        raise UnreadablePdf(f"The file is larger than {MAX_BYTES >> 20} MB, which is the limit.")
    if b"%PDF" not in pdf[:1028]:
        raise UnreadablePdf(
            "The file is not a PDF. It may be a sign-in or error page saved as one."
        )
    reply = _engine.send(marshal.dumps((bytes(pdf), first, pages, texts)))
    if reply.get("encrypted"):
        raise UnreadablePdf("The PDF is encrypted. Save a copy without the password.")
    if "count" not in reply:
        raise UnreadablePdf("The PDF is damaged or cut short. Download it again.")
    built = tuple(build_page(*page) for page in reply["pages"])
    return PdfContent(reply["count"], reply["title"], built, tuple(reply["texts"]))


class _Engine:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Start afresh. A forked process must not share its parent's child process or lock."""
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = Lock()

    def send(self, request: bytes) -> dict[str, Any]:
        with self._lock:
            child = self._running()
            assert child.stdin and child.stdout
            deadline = Timer(MAX_SECONDS, child.kill)
            deadline.start()
            reply: dict[str, Any] | None = None
            try:
                with suppress(OSError, EOFError, ValueError):
                    child.stdin.writelines((len(request).to_bytes(8), request))
                    child.stdin.flush()
                    reply = marshal.loads(child.stdout.read(int.from_bytes(child.stdout.read(8))))
            finally:
                deadline.cancel()
                if reply is None:
                    self.stop()
        if reply is None:
            raise UnreadablePdf(
                f"The PDF could not be read within {MAX_SECONDS:g} seconds and 2 GB of memory. "
                "It may be damaged; print it to a new PDF and try that."
            )
        return reply

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._child is None or self._child.poll() is not None:
            self.stop()
            self._child = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("engine.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # PDFium's bindings load NumPy, whose thread pool would use up the memory limit.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
        return self._child

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()


_engine = _Engine()
stop_engine = _engine.stop
atexit.register(stop_engine)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_engine.reset)
