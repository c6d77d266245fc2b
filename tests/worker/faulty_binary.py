"""Stands in for the binary. With three threads and one of these seeds it spoils the real one's answer."""

import json
import os
import subprocess
import sys
import time

WRONG_ITEM, WRONG_DIGEST, WRONG_MESSAGE, CRASH, HANG, CUT_SHORT, TWO_RANKS, SHOW_ENVIRONMENT = range(101, 109)


def flipped(hex_digits):
    return hex_digits[:-1] + format(int(hex_digits[-1], 16) ^ 1, "x")


def spoil(events, fault):
    start, encrypt, decrypt, _ = events
    if fault == WRONG_ITEM:
        encrypt["items"]["0"] = flipped(encrypt["items"]["0"])
    elif fault in (WRONG_DIGEST, WRONG_MESSAGE):
        phase = encrypt if fault == WRONG_DIGEST else decrypt
        phase["digest"] = flipped(phase["digest"])
    elif fault == CRASH:
        print("the last words", file=sys.stderr, flush=True)
        os.abort()
    elif fault == HANG:
        print("still here", file=sys.stderr, flush=True)
        time.sleep(600)
    elif fault == CUT_SHORT:
        events.pop()
    elif fault == TWO_RANKS:
        start["ranks"] *= 2
    elif fault == SHOW_ENVIRONMENT:
        print(*os.environ, file=sys.stderr)


def main(real):
    text = sys.stdin.read()
    output = subprocess.run([real], input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    request, events = json.loads(text), [json.loads(line) for line in output.splitlines()]
    if request.get("threads") == 3:
        spoil(events, request["seed"])
    print(*map(json.dumps, events), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
