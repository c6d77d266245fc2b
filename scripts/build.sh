# Builds what changed, into build/. Needs toolchain.sh.

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output" >&2; return 1; }
}

# build_cmake FOLDER [CMAKE OPTIONS...]
build_cmake() {
  local name=$1 folder=$PKBENCH_ROOT/build/$1
  shift
  if [[ $(cat "$folder/.options" 2>/dev/null) != "options $*" ]]; then
    say "configuring build/$name"
    # The linker's list of dependencies splits a path at a space, and the binary would be linked again every time.
    quietly cmake -S "$PKBENCH_ROOT/native" -B "$folder" -G Ninja -DCMAKE_LINK_DEPENDS_USE_LINKER=OFF \
      -DCMAKE_CXX_COMPILER="$PKBENCH_TOOLCHAIN/bin/g++" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
      -DCMAKE_PREFIX_PATH="$PKBENCH_TOOLCHAIN;$PKBENCH_ROOT/build/venv" "$@" || return
    echo "options $*" >"$folder/.options"
  fi
  [[ $(ninja -C "$folder" -n) == *"no work to do"* ]] && return
  say "compiling build/$name (about two minutes the first time)"
  if [[ -t 2 ]]; then ninja -C "$folder" -j "$(nproc)" >&2; else quietly ninja -C "$folder" -j "$(nproc)"; fi
}

build_native() { locked "$PKBENCH_ROOT/build/native" build_cmake native -DCMAKE_BUILD_TYPE=Release; }

install_node_packages() {
  local stamp=$PKBENCH_ROOT/frontend/node_modules/.installed wanted
  wanted=$(fingerprint "$PKBENCH_ROOT/frontend/package-lock.json")
  [[ $(cat "$stamp" 2>/dev/null) == "$wanted" ]] && return
  say "installing the dashboard's packages"
  (cd "$PKBENCH_ROOT/frontend" && quietly npm ci --no-audit --no-fund) && echo "$wanted" >"$stamp"
}

bundle_ui() {
  local stamp=$PKBENCH_ROOT/build/ui.sources wanted
  install_node_packages || return
  cd "$PKBENCH_ROOT/frontend" || return
  wanted=$(find . -name node_modules -prune -o -type f -print0 | sort -z | xargs -0 sha256sum | fingerprint -)
  [[ -e ../build/ui/index.html && $(cat "$stamp" 2>/dev/null) == "$wanted" ]] && return
  say "building the dashboard"
  quietly npm run build && echo "$wanted" >"$stamp"
}

build_ui() { locked "$PKBENCH_ROOT/build" bundle_ui; }
