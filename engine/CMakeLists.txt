# Driven by `npm run engine`, which finds the compilers and libraries and sets the PERDIX_* variables.
cmake_minimum_required(VERSION 3.20)
project(perdix C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-pthread)
add_link_options(-pthread)
if(EMSCRIPTEN)
  add_compile_options(-msimd128 -fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT APPLE)
  get_filename_component(compiler_bin ${CMAKE_CXX_COMPILER} DIRECTORY)
  add_link_options(-Wl,-rpath,${compiler_bin}/../lib)
  if(EXISTS ${compiler_bin}/ld.lld)
    add_link_options(-fuse-ld=lld)
  endif()
endif()

add_subdirectory(libraries)

add_compile_options(-Wall -Wextra -Wshadow -Wimplicit-fallthrough -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-Werror -ferror-limit=8 -ftemplate-backtrace-limit=3 -fshow-overloads=best)
endif()
add_compile_definitions(BOOST_MP_STANDALONE)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
include_directories(SYSTEM ${PERDIX_HEADERS})

if(PERDIX_FLAVOUR STREQUAL wasm)
  # Nothing asks for a type at run time, and the names of the types behind each std::function are long.
  add_compile_options(-O3 -DNDEBUG $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
elseif(PERDIX_FLAVOUR STREQUAL native)
  add_compile_options(-O2 -g1 -fno-omit-frame-pointer -DNDEBUG)
elseif(PERDIX_FLAVOUR STREQUAL threads)
  add_compile_options(-O1 -g1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
else()
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  if(PERDIX_FLAVOUR STREQUAL fuzz)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
endif()

# Replaces a list of sources with one generated source for each of their folders. The standard library's templates
# take most of a small file's compile time, and this pays for them once a folder. So the names private to a file
# must be unique in its folder.
function(unify list)
  set(units)
  foreach(source ${${list}})
    file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    get_filename_component(folder ${path} DIRECTORY)
    string(REPLACE / - unit ${folder})
    list(APPEND units ${unit})
    string(APPEND text_${unit} "#include \"${path}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  set(${list})
  foreach(unit ${units})
    file(CONFIGURE OUTPUT units/${unit}.cpp CONTENT "${text_${unit}}")
    list(APPEND ${list} ${CMAKE_CURRENT_BINARY_DIR}/units/${unit}.cpp)
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# Every module shares one include path, so the compiler cannot keep the layers apart. This step does.
file(GLOB_RECURSE checked_files CONFIGURE_DEPENDS *.cpp *.hpp)
add_custom_command(OUTPUT layers.checked DEPENDS ${checked_files} modules.cmake check_layers.cmake
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  COMMENT "Checking the engine's layers")
add_custom_target(layers DEPENDS layers.checked)

# Makes one library from a folder.
set(modules)
macro(module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/api/wasm/|/devtools/module.cpp|/forge/bulk/")
  if(sources)
    unify(sources)
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(${name} PUBLIC ${ARGN})
  else()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${ARGN})
  endif()
  add_dependencies(${name} layers)
  list(APPEND modules ${name})
endmacro()

include(modules.cmake)
# A product stores its limbs one by one. Code that then loads two at once has to wait for those stores to finish.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/units/crypto-curve.cpp PROPERTIES
  COMPILE_OPTIONS -fno-tree-slp-vectorize)

if(EMSCRIPTEN)
  # Every program uses `base`, and so gets the repair.
  target_link_libraries(base PUBLIC proxying)
  include(api/wasm/link.cmake OPTIONAL)
endif()
include(forge/bulk/program.cmake OPTIONAL)
add_subdirectory(../tests/engine tests)
