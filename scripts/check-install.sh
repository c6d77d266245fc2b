#!/usr/bin/env bash
# Installs the last commit in each documented way, outside the checkout, and runs the main job with each.
#
#   scripts/check-install.sh [PYTHON]
#
# It needs the system packages of docs/install.md, curl, Python 3.12 or later, and cargo or micromamba for AWS-LC.
# ccache makes it much shorter.
set -euo pipefail

python=${1:-python3}
root=$(cd "$(dirname "$0")/.." && pwd)

say() { echo "check-install: $*" >&2; }
fail() { say "FAILED: $*"; exit 1; }
quietly() { "$@" >"$work/log" 2>&1 || { tail -n 60 "$work/log" >&2; fail "$*"; }; }
# expect PATTERN TEXT
expect() { grep -qE "$1" <<<"$2" || fail "expected '$1' in: $2"; }

[[ -z ${PKBENCH_TOOLCHAIN:-} ]] || fail "this checks the system's tools; use a shell without scripts/toolchain.sh"
unset "${!PKBENCH_@}" PYTHONPATH

work=$(mktemp -d)
server=
trap '[[ -z $server ]] || { kill "$server"; wait "$server"; } || true; rm -rf "$work"' EXIT
cd "$work"
export PKBENCH_LOCK_FILE=$work/host.lock
# Empty caches, or an installer could reuse an earlier wheel.
export UV_CACHE_DIR=$work/uv-cache PIP_CACHE_DIR=$work/pip-cache
if command -v ccache >/dev/null; then
  # Each installer unpacks the sources in another place. Building inside them makes their paths relative.
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache SKBUILD_BUILD_DIR=build/wheel CCACHE_BASEDIR=${work%/*} CCACHE_NOHASHDIR=1
fi

job=(measure --format csv --algorithm ec-elgamal --curve P-256 --message-length 64 --rounds 2 --threads 1,2)

# verified COLUMNS <CSV: those columns of the cases whose output was checked, as in "1x1 1x2".
verified() {
  "$python" -c 'import csv, sys
rows = [row for row in csv.DictReader(sys.stdin) if row["verified"] == "true" and row["median_ns"]]
print(*sorted({"x".join(row[column] for column in sys.argv[1:]) for row in rows}))' "$@"
}

# measures CASES COLUMNS ARGUMENTS...: the command succeeds, and exactly those cases are verified.
measures() {
  local expected=$1 columns=$2 found ended=0
  shift 2
  "$pkbench" "$@" >results.csv 2>log || ended=$?
  found=$(verified $columns <results.csv)
  [[ $found == "$expected" && $ended == 0 ]] ||
    { tail -n 20 log >&2; fail "pkbench $* exited $ended and verified '$found', not '$expected'"; }
}

# install_with INSTALLER SOURCE: sets $pkbench. The folder has a space in its name, as a user's home may.
install_with() {
  local place
  place=$(mktemp -d "$work/$1 XXXX")
  say "installing ${2#"$work/"} with $1"
  case $1 in
    pip) "$python" -m venv "$place" && quietly "$place/bin/pip" install "$2" ;;
    uv) UV_TOOL_DIR=$place/tools UV_TOOL_BIN_DIR=$place/bin quietly "$uv" tool install --python "$python" "$2" ;;
  esac
  pkbench=$place/bin/pkbench
  export PKBENCH_DATA_DIR=$place/data
}

check_serve() {
  local line address asset
  exec {output}< <(exec "$pkbench" serve --port 0 2>serve.log)
  server=$!
  read -r -t 120 -u "$output" line || fail "serve did not start: $(<serve.log)"
  address=$(grep -oE 'http://[0-9.:]+' <<<"$line")
  asset=$(curl -fsS "$address/" | grep -om1 '/assets/[^"]*\.js') || fail "there is no dashboard at $address"
  curl -fsS -o /dev/null "$address$asset"
  measures "1x1 1x2 2x1 2x2" "processes threads" measure --preset quickstart --rounds 2 --format csv --server "$address"
  kill "$server"
  wait "$server" || fail "serve did not stop cleanly: $(<serve.log)"
  server=
}

check_main_job() {
  local report part
  report=$("$pkbench" doctor) || fail "$report"
  for part in dashboard mpirun libsecp256k1 libsodium; do expect "^ok +$part " "$report"; done
  measures "1x1 1x2 2x1 2x2" "processes threads" "${job[@]}" --processes 1,2
  check_serve
}

# check_peers IMPLEMENTATIONS
check_peers() {
  measures "$1" implementation measure --format csv --algorithm ec-multiply --curve secp256k1,Curve25519 \
    --message-length 16 --rounds 1 --implementation tuned,openssl,libsecp256k1,libsodium
}

# From the sources in the installed package, and not from the clone.
check_plugins() {
  local example name
  say "adding plug-ins"
  example=$(find "${pkbench%/bin/*}" -path '*/bundle/examples/plugins/gmp-sec.c')
  quietly "$pkbench" plugins add "$example"
  quietly "$pkbench" plugins add openssl --prefix /usr --as system-openssl
  quietly "$pkbench" plugins add aws-lc
  measures "aws-lc gmp-sec system-openssl" implementation measure --format csv --algorithm rsa --key-bits 1024 \
    --message-length 8 --rounds 1 --implementation gmp-sec,system-openssl,aws-lc
  measures "aws-lc" implementation measure --format csv --algorithm ml-dsa,ml-kem --message-length 8 --rounds 1 \
    --implementation aws-lc
  for name in gmp-sec system-openssl aws-lc; do quietly "$pkbench" plugins remove $name; done
}

check_without_mpirun() {
  local folder folders report
  say "running without mpirun"
  mkdir path
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do ln -s "$folder"/* path 2>/dev/null || true; done
  rm path/mpirun
  report=$(PATH=$work/path "$pkbench" doctor) || fail "$report"
  expect "^missing +mpirun " "$report"
  PATH=$work/path measures "1x1 1x2" "processes threads" "${job[@]}"
  PATH=$work/path "$pkbench" "${job[@]}" --processes 1,2 >results.csv 2>log || fail "$(cat log)"
  expect "^1x1 1x2$" "$(verified processes threads <results.csv)"
  expect mpirun "$(cat results.csv log)"
}

check_bare_build() {
  local report part
  say "building without MPI, libsecp256k1, libsodium and the dashboard"
  CMAKE_ARGS=$(printf -- '-DPKBENCH_%s=OFF ' MPI SECP256K1 SODIUM DASHBOARD) install_with pip "$work/clone"
  report=$("$pkbench" doctor) || fail "$report"
  for part in dashboard MPI libsecp256k1 libsodium; do expect "^missing +$part " "$report"; done
  measures "1x1 1x2" "processes threads" "${job[@]}" --processes 1,2
  check_peers "openssl tuned"
}

"$python" -m venv tools
quietly tools/bin/pip install uv
uv=$work/tools/bin/uv
quietly git clone "$root" clone

say "building a source archive, and a wheel from that"
quietly "$uv" build --python "$python" --out-dir dist clone
wheel=$(echo "$work"/dist/*.whl)

for installer in pip uv; do
  for source in "$wheel" "git+file://$work/clone"; do
    install_with "$installer" "$source"
    check_main_job
  done
done
[[ $wheel == */pkbench-$("$pkbench" --version | cut -d' ' -f2)-* ]] || fail "the wheel is named for another version"
check_peers "libsecp256k1 libsodium openssl tuned"
check_plugins
check_without_mpirun
check_bare_build
say "all checks passed"
