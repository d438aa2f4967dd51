"""The `tsugi` command."""

import signal
import sys

from tsugi._native import run


def main() -> int:
    # Python's own handler would only act once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run(["tsugi", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
