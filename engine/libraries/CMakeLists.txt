# The third-party C libraries, built from the sources that set-up puts in PERDIX_SOURCES.
# They are optimised and left uninstrumented in every flavour: the sanitizers are for our code.
add_compile_options(-O3 -w)
# Their assertions name their files. Without this, the engine's bytes would depend on where the cache is.
add_compile_options(-fmacro-prefix-map=${PERDIX_SOURCES}/=)

set(zstd ${PERDIX_SOURCES}/zstd/lib)
file(GLOB zstd_sources ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
add_library(zstd STATIC EXCLUDE_FROM_ALL ${zstd_sources})
target_include_directories(zstd SYSTEM PUBLIC ${zstd})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_LEGACY_SUPPORT=0 ZSTD_TRACE=0)
if(EMSCRIPTEN)
  # zstd has copies of each match finder for use with a dictionary, and for input that comes in pieces ("extDict"). The
  # engine packs whole buffers alone, and zstd has no switch to leave the copies out. Only one table names them, so once
  # it names a stand-in, the linker drops them.
  set(finders)
  foreach(finder fast doubleFast greedy lazy lazy2 btlazy2 btopt btultra)
    list(APPEND finders ${finder}_dictMatchState ${finder}_extDict)
  endforeach()
  foreach(search greedy lazy lazy2)
    list(APPEND finders ${search}_dictMatchState_row ${search}_dedicatedDictSearch ${search}_dedicatedDictSearch_row
      ${search}_extDict_row)
  endforeach()
  list(TRANSFORM finders REPLACE ".+" "ZSTD_compressBlock_\\0=perdix_zstd_no_dictionary")
  set_source_files_properties(${zstd}/compress/zstd_compress.c PROPERTIES COMPILE_DEFINITIONS "${finders}")
  target_sources(zstd PRIVATE zstd_no_dictionary.c)
  # Only a mirror that is published at the highest levels uses this one.
  set_source_files_properties(${zstd}/compress/zstd_opt.c PROPERTIES COMPILE_OPTIONS -Oz)
endif()

set(sodium ${PERDIX_SOURCES}/libsodium/src/libsodium)
file(GLOB_RECURSE sodium_sources ${sodium}/*.c)
configure_file(${PERDIX_SOURCES}/libsodium/builds/msvc/version.h sodium-version/sodium/version.h COPYONLY)
add_library(sodium STATIC EXCLUDE_FROM_ALL ${sodium_sources})
target_include_directories(sodium SYSTEM
  PUBLIC ${sodium}/include ${CMAKE_CURRENT_BINARY_DIR}/sodium-version ${sodium}/include/sodium
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sodium-version/sodium)
target_compile_definitions(sodium PRIVATE CONFIGURED=1 NATIVE_LITTLE_ENDIAN=1 HAVE_PTHREAD=1 _GNU_SOURCE)
if(EMSCRIPTEN)
  # Every hash wipes its state, and without this it does so a byte at a time.
  set_source_files_properties(${sodium}/sodium/utils.c PROPERTIES COMPILE_DEFINITIONS HAVE_EXPLICIT_BZERO=1)
else()
  target_compile_definitions(sodium PRIVATE HAVE_TI_MODE=1)
endif()

add_library(blst STATIC EXCLUDE_FROM_ALL ${PERDIX_SOURCES}/blst/src/server.c)
target_include_directories(blst SYSTEM PUBLIC ${PERDIX_SOURCES}/blst/bindings)
target_compile_definitions(blst PRIVATE __BLST_NO_ASM__)
# blst's portable code works only with the 32-bit limbs that WASM gets, so it must not recognise a 64-bit processor.
target_compile_options(blst PRIVATE -ffreestanding -U__x86_64__ -U__x86_64 -U__aarch64__ -U__aarch64)

set(secp256k1 ${PERDIX_SOURCES}/secp256k1)
add_library(secp256k1 STATIC EXCLUDE_FROM_ALL
  ${secp256k1}/src/secp256k1.c ${secp256k1}/src/precomputed_ecmult.c ${secp256k1}/src/precomputed_ecmult_gen.c)
target_include_directories(secp256k1 SYSTEM PUBLIC ${secp256k1}/include)
target_compile_definitions(secp256k1 PRIVATE
  ENABLE_MODULE_SCHNORRSIG=1 ENABLE_MODULE_EXTRAKEYS=1 ECMULT_WINDOW_SIZE=8 COMB_BLOCKS=2 COMB_TEETH=5)

if(EMSCRIPTEN)
  # At -O3 these two inline their field arithmetic everywhere, which makes them several times larger.
  target_compile_options(secp256k1 PRIVATE -Oz)
  target_compile_options(blst PRIVATE -Os)
  include(proxying.cmake)
endif()
