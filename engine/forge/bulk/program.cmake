# `bulk`, the program that forges the benchmark's long chains. It is no part of the app, and no default target.
file(GLOB bulk_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
unify(bulk_sources)
add_executable(bulk EXCLUDE_FROM_ALL ${bulk_sources})
target_link_libraries(bulk forge)
if(EMSCRIPTEN)
  set_target_properties(bulk PROPERTIES SUFFIX .cjs)
  target_link_options(bulk PRIVATE -O1 -sASSERTIONS=0 --profiling-funcs -sNODERAWFS -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH
    -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sMALLOC=mimalloc -Wno-pthreads-mem-growth -Wno-version-check)
endif()
