#!/usr/bin/env python3
"""Print a share of the documents of some text, chosen by hash, so that a smaller share is part of a larger one.

zstd -dc text/*.zst | scripts/sample_text.py 10 > tenth.txt
"""

import sys
import zlib
from itertools import groupby


def main() -> None:
    percent = float(sys.argv[1])
    for is_text, lines in groupby(sys.stdin.buffer, key=lambda line: bool(line.strip())):
        document = b"".join(lines)
        if is_text and zlib.crc32(document) % 10_000 < percent * 100:
            sys.stdout.buffer.write(document + b"\n")


if __name__ == "__main__":
    main()
