# The bundled plug-ins: plugins/NAME.so beside the binary, for each library that is found.
option(PKBENCH_STATIC_PEERS "Link an optional library statically if it can be" OFF)

set(openssl_sources curves describe ecdsa key_exchange rsa whole_message)
set(libsecp256k1_sources libsecp256k1)
set(libsodium_sources libsodium)
set(crypto-mb_sources describe ecdh ecdsa ed25519 multiply rsa)

function(add_plugin name)
  list(TRANSFORM ${name}_sources REPLACE "(.+)" "${name}/\\1.cpp" OUTPUT_VARIABLE sources)
  add_library(plugin-${name} MODULE ${sources})
  target_include_directories(plugin-${name} PRIVATE .)
  target_link_libraries(plugin-${name} PRIVATE ${ARGN})
  # A static library's symbols are hidden too.
  target_link_options(plugin-${name} PRIVATE LINKER:--exclude-libs,ALL)
  if(PKBENCH_FUZZ)
    # The fuzzer itself defines the symbols that this instrumentation calls.
    target_compile_options(plugin-${name} PRIVATE -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  else()
    target_link_options(plugin-${name} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(plugin-${name} PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins
    CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS plugin-${name} DESTINATION plugins)
endfunction()

# Links the static library that is beside a shared one, if there is one that a shared object can hold.
function(link_statically_if_possible target shared)
  cmake_path(REPLACE_EXTENSION shared LAST_ONLY .a OUTPUT_VARIABLE archive)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -shared -fPIC -o ${CMAKE_CURRENT_BINARY_DIR}/trial.so
    ${CMAKE_CURRENT_SOURCE_DIR}/static_stderr.cpp -Wl,--wrap=stderr,--exclude-libs,ALL
    -Wl,--whole-archive ${archive} -Wl,--no-whole-archive RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    target_link_libraries(${target} PRIVATE ${shared})
  else()
    target_sources(${target} PRIVATE static_stderr.cpp)
    target_link_libraries(${target} PRIVATE ${archive} -Wl,--wrap=stderr)
  endif()
endfunction()

function(add_optional_plugin name option header library)
  option(PKBENCH_${option} "Measure ${library} if it is found" ON)
  find_path(${option}_INCLUDE_DIR ${header} PATH_SUFFIXES aggregator)
  find_library(${option}_LIBRARY ${library})
  if(NOT (PKBENCH_${option} AND ${option}_INCLUDE_DIR AND ${option}_LIBRARY))
    # The binary would still find one from an earlier build.
    file(REMOVE ${PROJECT_BINARY_DIR}/plugins/${name}.so)
    return()
  endif()
  add_plugin(${name})
  if(PKBENCH_STATIC_PEERS)
    link_statically_if_possible(plugin-${name} ${${option}_LIBRARY})
  else()
    target_link_libraries(plugin-${name} PRIVATE ${${option}_LIBRARY})
  endif()
  target_link_libraries(plugin-${name} PRIVATE ${ARGN})
  target_include_directories(plugin-${name} SYSTEM PRIVATE ${${option}_INCLUDE_DIR})
endfunction()

add_plugin(openssl OpenSSL::Crypto)
# libcrypto lends a hash to the libraries that sign only digests.
add_optional_plugin(libsecp256k1 SECP256K1 secp256k1.h secp256k1 OpenSSL::Crypto)
add_optional_plugin(libsodium SODIUM sodium.h sodium)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" PKBENCH_X86_64)
if(PKBENCH_X86_64)
  add_optional_plugin(crypto-mb CRYPTO_MB crypto_mb/rsa.h crypto_mb OpenSSL::Crypto)
endif()

# Its headers would include OpenSSL's, before openssl/openssl.hpp has allowed their deprecated parts.
if(TARGET plugin-crypto-mb)
  target_compile_definitions(plugin-crypto-mb PRIVATE BN_OPENSSL_DISABLE)
endif()

# libsecp256k1 does not know its own version, but its pkg-config file does.
if(TARGET plugin-libsecp256k1)
  set(version "of unknown version")
  cmake_path(GET SECP256K1_LIBRARY PARENT_PATH folder)
  if(EXISTS ${folder}/pkgconfig/libsecp256k1.pc)
    file(STRINGS ${folder}/pkgconfig/libsecp256k1.pc version_line REGEX "^Version:")
    string(REGEX REPLACE "Version: *" "" version "${version_line}")
  endif()
  target_compile_definitions(plugin-libsecp256k1 PRIVATE "PKBENCH_SECP256K1_VERSION=\"${version}\"")
endif()
