"""Loads an instrumented library, uses signals as scripts do, and crashes under faulthandler."""

import ctypes
import faulthandler
import signal


def crash() -> None:
    ctypes.string_at(8)


library = ctypes.CDLL("./libanswer.so")
if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
    print("defaults")
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("interrupted")
previous = signal.signal(signal.SIGTERM, lambda *_: print("handled"))
signal.raise_signal(signal.SIGTERM)
signal.signal(signal.SIGTERM, previous)
print(library.answer(), flush=True)
faulthandler.enable()
crash()
