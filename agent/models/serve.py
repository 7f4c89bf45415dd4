"""The llama.cpp server process. It reads its options from standard input, and lives until that is closed."""

import json
import os
import sys
from functools import reduce

import xllamacpp


def main() -> None:
    # Standard output carries only the address; whatever llama.cpp prints there goes to the log.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as parent:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        params = xllamacpp.CommonParams()
        for option, value in json.loads(sys.stdin.readline()).items():
            *groups, name = option.split(".")
            setattr(reduce(getattr, groups, params), name, value)
        server = xllamacpp.Server(params)
        print(server.listening_address, file=parent)
    sys.stdin.read()
    # An orderly shutdown would wait for the generation in hand.
    os._exit(0)


if __name__ == "__main__":
    main()
