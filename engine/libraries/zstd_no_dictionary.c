// Stands in for zstd's match finders that work with a dictionary or with input in pieces, neither of which the engine
// gives it (CMakeLists.txt).
#include <stdlib.h>

size_t perdix_zstd_no_dictionary(void* state, void* sequences, unsigned* repeats, const void* source, size_t size) {
  abort();
}
