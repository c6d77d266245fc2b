"""What the lane kernels execute for one item of a long batch, as the table in docs/kernels.md.

Callgrind counts the AVX2 form's machine code. It cannot run AVX-512, so the plain form counts for IFMA.
"""

import csv
import re
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from pkbench import paths

BUILD = paths.NATIVE_BINARY.parent
COUNTER = BUILD / "kernel-tests" / "count-instructions"
# Loads, stores and copies take none of the arithmetic units.
MOVES = ("vmov", "vzero", "vpbroadcast", "vbroadcast")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def mnemonics() -> dict[int, str]:
    listing = output_of("objdump", "--disassemble", "--no-show-raw-insn", COUNTER)
    return {int(address, 16): name for address, name in re.findall(r"^ *(\w+):\t(\S+)", listing, re.MULTILINE)}


def executed(profile: Path, names: dict[int, str]) -> Counter[str]:
    """How often each mnemonic ran. The line after a call has its callee's cost, which is counted there."""
    counts: Counter[str] = Counter()
    for section in re.sub(r"\ncalls=.*\n.*", "", profile.read_text()).split("\nob="):
        is_ours = section.startswith(str(COUNTER))
        for address, times in re.findall(r"^0x(\w+) (\d+)$", section, re.MULTILINE):
            counts[names[int(address, 16)] if is_ours else "library"] += int(times)
    return counts


def main() -> None:
    subprocess.run(["ninja", "-C", BUILD, "--quiet", "kernel-tests/all"], check=True)
    names = mnemonics()
    print("| Operation | `vpmadd52` | AVX2 products | AVX2 arithmetic | All instructions |\n" + "| --- " * 5 + "|")
    with TemporaryDirectory() as folder:
        plain_text = ["--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no"]
        output_of("valgrind", "--tool=callgrind", f"--callgrind-out-file={folder}/part", *plain_text, COUNTER, "avx2")
        for part, (name, items, ifma) in enumerate(csv.reader(output_of(COUNTER, "plain").splitlines()), 1):
            counts = executed(Path(folder, f"part.{part}"), names)
            products = counts["vpmuludq"] + counts["vpmuldq"]
            arithmetic = sum(n for one, n in counts.items() if one.startswith("v") and not one.startswith(MOVES))
            cells = (f"{total / int(items):,.0f}" for total in (int(ifma), products, arithmetic, counts.total()))
            print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
