"""`StreamLogWriter`, with which tasks send a library's output to a logger."""

import io
import logging


class StreamLogWriter(io.TextIOBase):
    def __init__(self, logger: logging.Logger, level: int) -> None:
        self.logger, self.level, self._unfinished = logger, level, ""

    def write(self, text: str) -> int:
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        for line in lines:
            self.logger.log(self.level, "%s", line)
        return len(text)

    def flush(self) -> None:
        if self._unfinished:
            self.write("\n")
