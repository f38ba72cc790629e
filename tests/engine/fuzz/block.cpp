// A block stream's item. Real blocks make a good corpus.
#include "chain/properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace perdix;
  constexpr u64 kByronEpochSlots = 21600;
  chain::Block block;
  if (test::accepts([&] { block = chain::decodeBlock({data, size}, kByronEpochSlots); })) {
    test::checkAcceptedBlock(block, kByronEpochSlots);
  }
  return 0;
}
