# Builds Emscripten's proxying.c with a race repaired, to be linked in place of the one in its C library.
#
# Every file operation is a call that one thread asks of another and waits for. The waiting thread keeps the call's
# condition variable on its stack. Emscripten 4.0.9 signals that variable after it has unlocked the call's mutex, when
# the waiter may already have returned and used the stack again. The signal then spoils the waiter's data, or takes
# that data for a held lock and waits for ever. Signalling first is the cure, which Emscripten has from 5.0.5.
set(pthread_sources ${EMSCRIPTEN_ROOT_PATH}/system/lib/pthread)
file(READ ${pthread_sources}/proxying.c original)
set(unlock "pthread_mutex_unlock\\(&ctx->sync.mutex\\);")
set(signal "pthread_cond_signal\\(&ctx->sync.cond\\);")
string(REGEX REPLACE "(${unlock})([ \n]+)(${signal})" "\\3\\2\\1" repaired "${original}")
if(repaired STREQUAL original)
  message(FATAL_ERROR "This Emscripten's proxying.c lacks the race that proxying.cmake repairs. Remove the repair.")
endif()
file(CONFIGURE OUTPUT proxying.c CONTENT "${repaired}" @ONLY)

add_library(proxying STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/proxying.c)
target_include_directories(proxying PRIVATE ${pthread_sources} ${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/src/internal)
# `hidden` is the C library's own macro for a visibility, which a static link does not need.
target_compile_definitions(proxying PRIVATE NDEBUG hidden=)
