#include "consensus/hint_maker.hpp"

#include "base/codec.hpp"

namespace perdix::consensus {

HintMaker::HintMaker(const Genesis& genesis, ByteView saved)
    : genesis_(genesis), nonces_(saved.empty() ? Nonces::initial(genesis_) : codec::decode<Nonces>(saved)) {}

std::vector<Bytes> HintMaker::hintsFor(std::span<const Block* const> blocks, Scheduler&) {
  return std::vector<Bytes>(blocks.size());
}

Bytes HintMaker::save() const { return codec::encode(nonces_); }

}  // namespace perdix::consensus
