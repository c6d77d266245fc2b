# Installs the private toolchain if it is missing, and puts it on PATH.
# Source it from bash to work on the project: `source scripts/toolchain.sh`.

PKBENCH_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf 'pkbench: %s\n' "$*" >&2; }

# A short name for the contents of the given files.
fingerprint() { cat "$@" | sha256sum | cut -c1-12; }

# Runs a command while no other ./run works on the same folder.
locked() {
  local folder=$1
  shift
  mkdir -p "$folder"
  (flock 9 && "$@" 9>&-) 9>"$folder/.lock"
}

# Conda's compilers and scripts break in a prefix that is long or holds a space.
toolchain_home() {
  local home=${PKBENCH_TOOLCHAIN_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pkbench}
  if [[ ! $home =~ ^[A-Za-z0-9_./+-]{1,80}$ ]]; then
    home=/var/tmp/pkbench-$(id -u)
    mkdir -p -m 700 "$home"
    [[ -O $home && ! -L $home ]] || { say "$home is not yours; set PKBENCH_TOOLCHAIN_DIR"; return 1; }
  fi
  echo "$home"
}

fetch_micromamba() {
  local home=$1
  [[ -x $home/bin/micromamba ]] && return
  say "fetching micromamba into $home/bin"
  # Without a terminal the installer asks nothing, and these answers leave the user's shell alone.
  # It would take a VERSION that was exported for something else as micromamba's.
  curl -fsSL https://micro.mamba.pm/install.sh -o "$home/install-micromamba.sh" &&
    VERSION='' BIN_FOLDER="$home/bin" INIT_YES=no CONDA_FORGE_YES=no \
      bash "$home/install-micromamba.sh" </dev/null >&2 && return
  say "could not fetch micromamba; install micromamba, mamba or conda, then run this again"
  return 1
}

# create_environment HOME PREFIX FILE CONDA
create_environment() {
  local home=$1 prefix=$2 file=$3 conda=$4
  rm -rf "$prefix"
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$home/mamba} \
    "$conda" env create --yes --quiet --prefix "$prefix" --file "$file" \
    </dev/null >"$home/install.log" 2>&1 || { cat "$home/install.log" >&2; return 1; }
  touch "$prefix/.complete"
}

# install_environment HOME PREFIX FILE CONTENTS
# Installs a conda environment unless it is there, with the first package manager that succeeds. An installed one may
# refuse: a fresh Miniconda does until Anaconda's terms are accepted, whatever the channel.
install_environment() {
  local home=$1 prefix=$2 file=$3 contents=$4 conda
  [[ -e $prefix/.complete ]] && return
  say "installing into $prefix, once: $contents"
  for conda in micromamba mamba conda; do
    command -v "$conda" >/dev/null || continue
    create_environment "$home" "$prefix" "$file" "$conda" && return
    say "$conda failed; trying another way"
  done
  fetch_micromamba "$home" && create_environment "$home" "$prefix" "$file" "$home/bin/micromamba"
}

install_toolchain() {
  local home=$1 prefix=$2
  install_environment "$home" "$prefix" "$PKBENCH_ROOT/environment.yml" \
    "the compiler, MPI, PostgreSQL, Redis and Node (about 2 GB)"
}

install_python_packages() {
  local build=$PKBENCH_ROOT/build place="$PKBENCH_TOOLCHAIN $PKBENCH_ROOT" wanted
  # What was built with another toolchain, or in another folder, points there.
  if [[ $(cat "$build/.place" 2>/dev/null) != "$place" ]]; then
    rm -rf "${build:?}"/*
    echo "$place" >"$build/.place"
  fi
  wanted=$(fingerprint "$PKBENCH_ROOT/requirements/dev.txt")
  [[ $(cat "$build/venv/.requirements" 2>/dev/null) == "$wanted" ]] && return
  say "installing Python packages"
  uv venv --quiet --allow-existing --relocatable --python "$PKBENCH_TOOLCHAIN/bin/python" "$build/venv" &&
    (cd "$PKBENCH_ROOT" && uv pip sync --quiet --compile-bytecode --python build/venv requirements/dev.txt) || return
  printf '%s\n' "$PKBENCH_ROOT/backend" "$PKBENCH_ROOT/worker" \
    >"$(echo "$build"/venv/lib/python3*/site-packages)/pkbench.pth"
  echo "$wanted" >"$build/venv/.requirements"
}

use_toolchain() {
  local home
  home=$(toolchain_home) || return
  export PKBENCH_TOOLCHAIN=$home/toolchain-$(fingerprint "$PKBENCH_ROOT/environment.yml")
  [[ -e $PKBENCH_TOOLCHAIN/.complete ]] || locked "$home" install_toolchain "$home" "$PKBENCH_TOOLCHAIN" || return
  export PATH=$PKBENCH_ROOT/build/venv/bin:$PKBENCH_TOOLCHAIN/bin:$PATH
  export CCACHE_DIR=${CCACHE_DIR:-$home/ccache} CCACHE_BASEDIR=$PKBENCH_ROOT CCACHE_NOHASHDIR=1
  locked "$PKBENCH_ROOT/build" install_python_packages
}

use_toolchain
