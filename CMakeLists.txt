# What a wheel holds beside Python, which pyproject.toml installs as pkbench/bundle. ./run builds native/ by itself.
cmake_minimum_required(VERSION 3.22)
project(pkbench-bundle LANGUAGES NONE)

option(PKBENCH_DASHBOARD "Build the dashboard, which needs Node" ON)

# A newer compiler's new warnings must not stop an installation.
set(PKBENCH_WERROR OFF CACHE BOOL "")
# So that the wheel also runs where these optional libraries are not installed.
set(PKBENCH_STATIC_PEERS ON CACHE BOOL "")
# Libraries outside the system's folders, as a cluster's MPI is, must be found again at run time.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Intel's crypto_mb is a build requirement, which unpacks into the prefix of the installer's temporary environment.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c
    "import importlib.metadata as m; print(m.distribution('ipp-crypto-static').locate_file('../../..').resolve())"
  OUTPUT_VARIABLE crypto_mb_prefix OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
list(APPEND CMAKE_PREFIX_PATH ${crypto_mb_prefix})

if(PKBENCH_DASHBOARD)
  execute_process(COMMAND node --print process.versions.node
    OUTPUT_VARIABLE node_version OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_program(NPM npm)
  if(NOT NPM OR "${node_version}" VERSION_LESS 20.19)
    message(FATAL_ERROR "The dashboard needs npm and Node 20.19 or later on PATH. "
      "Install them, or leave it out with CMAKE_ARGS=-DPKBENCH_DASHBOARD=OFF.")
  endif()

  # In a copy, since npm would replace the node_modules of a checkout that somebody works in.
  file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/frontend)
  file(COPY frontend DESTINATION ${PROJECT_BINARY_DIR} PATTERN node_modules EXCLUDE)
  add_custom_target(dashboard ALL
    COMMAND ${NPM} ci --include=dev --no-audit --no-fund
    COMMAND ${NPM} run build -- --outDir ${PROJECT_BINARY_DIR}/ui
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/frontend VERBATIM)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/ui DESTINATION .)
endif()

add_subdirectory(native)
install(DIRECTORY migrations DESTINATION . PATTERN __pycache__ EXCLUDE)

# What `pkbench plugins add` compiles against, or builds on request.
install(FILES native/plugins/pkbench_plugin.h native/plugins/plugin.hpp native/plugins/x25519.hpp
  DESTINATION plugin-sources)
install(DIRECTORY native/plugins/openssl native/plugins/aws-lc DESTINATION plugin-sources
  PATTERN target EXCLUDE PATTERN Cargo.lock EXCLUDE)
install(DIRECTORY examples/plugins DESTINATION examples)
