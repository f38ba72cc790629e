# One program for each engine module that has a folder here: `test_base` runs base/*.cpp.
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support_sources})
target_link_libraries(test_support PUBLIC base)

# Test code is mostly assertion macros, which take long to optimise and gain little from it.
if(EMSCRIPTEN)
  add_compile_options(-O1)
else()
  add_compile_options(-O0)
endif()

add_custom_target(unit_tests)
foreach(name ${modules})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(sources)
    unify(sources)
    add_executable(test_${name} EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(test_${name} ${name} test_support)
    add_dependencies(unit_tests test_${name})
    if(EMSCRIPTEN)
      set_target_properties(test_${name} PROPERTIES SUFFIX .cjs)
      # They are linked at -O1, as the product is.
      target_link_options(test_${name} PRIVATE -O1 -sASSERTIONS=0 -sNODERAWFS -sPROXY_TO_PTHREAD -sEXIT_RUNTIME
        -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sMALLOC=mimalloc -Wno-pthreads-mem-growth)
    endif()
  endif()
endforeach()
target_link_libraries(test_rules snapshot)
target_link_libraries(test_api forge)
target_link_libraries(test_pipeline forge proof)
target_link_libraries(test_proof forge)
target_link_libraries(test_query forge watch)
target_link_libraries(test_snapshot forge pipeline)
if(EMSCRIPTEN)
  # For base/proxying_test.cpp.
  target_link_options(test_base PRIVATE -Wl,--wrap=pthread_mutex_lock,--wrap=pthread_cond_signal)
endif()

# One libFuzzer program for each file in fuzz/: `fuzz_block` is fuzz/block.cpp.
if(PERDIX_FLAVOUR STREQUAL fuzz)
  file(GLOB targets CONFIGURE_DEPENDS fuzz/*.cpp)
  foreach(source ${targets})
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(fuzz_${name} chain plutus)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
  target_link_libraries(fuzz_snapshot snapshot)
  target_link_libraries(fuzz_node_snapshot snapshot)
  target_link_libraries(fuzz_ancillary snapshot)
endif()
