"""Copies its input to its output without the secrets that arrive on a second pipe.

It is run as a script with no site packages, to start in a few milliseconds.
"""

import os
import select
import signal
import sys

_LONGEST_LINE = 1 << 20


def copy_masked(secrets_pipe: int) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A stopped task's last words still count.
    sources, told, held = select.poll(), b"", b""
    for descriptor in (secrets_pipe, 0):
        sources.register(descriptor, select.POLLIN)
    while True:
        # A secret is always sent before the text that holds it, so it is read first.
        if secrets_pipe in dict(sources.poll()):
            told += (news := os.read(secrets_pipe, 65536))
            if not news:
                sources.unregister(secrets_pipe)
            continue
        held += (data := os.read(0, 65536))
        is_whole = not data or len(held) > _LONGEST_LINE
        end = len(held) if is_whole else max(held.rfind(b"\n"), held.rfind(b"\r")) + 1
        text, held = held[:end], held[end:]
        for secret in sorted(told.split(b"\0")[:-1], key=len, reverse=True):
            text = text.replace(secret, b"***")
        sys.stdout.buffer.write(text)
        sys.stdout.buffer.flush()
        if not data:
            return


if __name__ == "__main__":
    copy_masked(int(sys.argv[1]))
