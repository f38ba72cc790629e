# The two WASM modules, which workers/engine/engine.ts loads in a browser's worker and under Node. `perdix` is the
# wallet's. `perdix-devtools` has all of that, and also the forger and the benchmarks.
add_link_options(-Wno-version-check)

add_library(wasm_host OBJECT api/wasm/allocator.cpp api/wasm/exports.cpp api/wasm/memcmp.cpp api/wasm/proxy_disk.cpp)
target_include_directories(wasm_host SYSTEM PRIVATE ${EMSCRIPTEN_ROOT_PATH}/system/lib/mimalloc/include)
target_link_libraries(wasm_host PUBLIC api)

# Every user downloads the engine, so only the folders in which a sync spends its time are compiled for speed alone. The
# rest are compiled for size: with -Oz where time hardly matters, and with -Os where it matters somewhat.
function(optimise_folders level)
  list(TRANSFORM ARGN REPLACE ".+" "${CMAKE_CURRENT_BINARY_DIR}/units/\\0.cpp")
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${level})
endfunction()
optimise_folders(-Oz api query repair forks proof watch chain-genesis ledger-byron)
optimise_folders(-Os chainstate snapshot snapshot-node ledger ledger-governance)
# Of a template that several modules use, the linker keeps the first copy that it reads. So it reads the fast ones first.
set(fast base cbor crypto chain plutus ledger rules consensus store index chainstate pipeline)
list(TRANSFORM fast REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_options(wasm_host INTERFACE -Wl,--whole-archive ${fast} -Wl,--no-whole-archive)

add_executable(perdix api/wasm/wallet_module.cpp)
target_link_libraries(perdix wasm_host)
add_executable(perdix-devtools devtools/module.cpp)
target_link_libraries(perdix-devtools wasm_host devtools)
set_target_properties(perdix perdix-devtools PROPERTIES SUFFIX .mjs LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/host.js)

target_link_options(wasm_host INTERFACE
  # The objects are optimised already, and Binaryen's passes are chosen below.
  -O1 -sASSERTIONS=0
  # The linker leaves five bytes for every call and address unless it is told to shorten them.
  -Wl,--compress-relocations,--strip-debug
  # These take about 20 seconds of CPU, and make the module a tenth smaller. Its passes for speed take minutes.
  -sBINARYEN_EXTRA_PASSES=--low-memory-unused,-Os,merge-similar-functions,reorder-functions
  --no-entry --js-library=${CMAKE_CURRENT_LIST_DIR}/host.js
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sEXPORTED_FUNCTIONS=_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=PThread,endThreads,wasmMemory
  -sINCOMING_MODULE_JS_API=locateFile,mainScriptUrlOrBlob,noExitRuntime,onAbort,instantiateWasm,wasmMemory
  # Every thread's worker is loaded before the module is handed over, so starting a thread waits for nothing.
  -sPTHREAD_POOL_SIZE=Module.workers -sPTHREAD_POOL_SIZE_STRICT=2
  -sSTACK_SIZE=1MB -sDEFAULT_PTHREAD_STACK_SIZE=1MB
  -sMALLOC=mimalloc -sINITIAL_MEMORY=64MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -Wno-pthreads-mem-growth)
