#include "consensus/hint_maker.hpp"

#include "base/codec.hpp"
#include "consensus/header_batch.hpp"

namespace perdix::consensus {
namespace {

constexpr size_t kBlocksPerHintTask = 128;
/// Bounds the saved state. A proposal is voted on within two epochs, so the oldest are forgotten.
constexpr size_t kMostEntropies = 32;

static_assert(kMaxHintSize == 2 * sizeof(crypto::VrfHint));

struct Unhinted {
  const Header* header;
  Nonce epochNonce;
  Bytes* hint;
};

void fillHints(std::span<const Unhinted> blocks) {
  std::vector<crypto::VrfClaim> claims;
  std::vector<size_t> ends;
  for (const Unhinted& block : blocks) {
    for (const crypto::VrfClaim& claim : vrfClaimsOf(*block.header, block.epochNonce)) claims.push_back(claim);
    ends.push_back(claims.size());
  }
  const std::vector<std::optional<crypto::VrfHint>> hints = crypto::makeVrfHints(claims);
  for (size_t i = 0, start = 0; i < blocks.size(); start = ends[i++]) {
    Bytes joined;
    for (const std::optional<crypto::VrfHint>& hint : std::span(hints).subspan(start, ends[i] - start)) {
      if (hint) append(joined, *hint);
    }
    if (joined.size() == (ends[i] - start) * sizeof(crypto::VrfHint)) *blocks[i].hint = std::move(joined);
  }
}

}  // namespace

HintMaker::HintMaker(const Genesis& genesis, ByteView saved)
    : genesis_(genesis),
      state_(saved.empty() ? State{Nonces::initial(genesis), Epoch{0}, {genesis.shelleyParams.extraEntropy}}
                           : codec::decode<State>(saved)) {}

std::vector<Bytes> HintMaker::hintsFor(std::span<const Block* const> blocks, Scheduler& scheduler) {
  std::vector<Bytes> hints(blocks.size());
  std::vector<Unhinted> unhinted;
  for (size_t i = 0; i < blocks.size(); ++i) {
    const Header& header = blocks[i]->header;
    if (isByron(header.era)) {
      state_.shelleyStart = genesis_.calendar.epochOf(header.slot) + 1;
    } else {
      unhinted.push_back({&header, follow(*blocks[i]), &hints[i]});
    }
  }
  scheduler.forEachSlice(Work::Headers, std::span<const Unhinted>(unhinted), kBlocksPerHintTask, fillHints);
  return hints;
}

Nonce HintMaker::follow(const Block& block) {
  Calendar calendar = genesis_.calendar;
  const auto forced = genesis_.forcedForks.find(Era::Shelley);
  calendar.shelleyStart = forced == genesis_.forcedForks.end() ? state_.shelleyStart : forced->second;
  const Epoch epoch = calendar.epochOf(block.header.slot);
  if (epoch != state_.nonces.epoch) enterEpoch(epoch, block.header);
  state_.nonces.absorb(block.header, genesis_, calendar.firstSlot(epoch + 1));
  noteProposals(block);
  return state_.nonces.active;
}

void HintMaker::enterEpoch(Epoch epoch, const Header& first) {
  const auto entered = [&](const Nonce& entropy) {
    Nonces nonces = state_.nonces;
    nonces.enterEpoch(epoch, first.era, entropy);
    return nonces;
  };
  std::vector<Nonce>& entropies = state_.entropies;
  const auto adopted = std::ranges::find_if(entropies, [&](const Nonce& entropy) {
    return !crypto::firstInvalidVrf(vrfClaimsOf(first, entered(entropy).active));
  });
  if (adopted == entropies.end()) {
    state_.nonces = entered({});
  } else {
    state_.nonces = entered(*adopted);
    std::rotate(entropies.begin(), adopted, adopted + 1);
  }
}

void HintMaker::noteProposals(const Block& block) {
  std::vector<Nonce>& entropies = state_.entropies;
  for (const Tx& tx : block.txs) {
    if (!tx.update) continue;
    for (const auto& [key, update] : tx.update->updates) {
      const Nonce& entropy = update.values.extraEntropy;
      if (!update.has(ParamKey::ExtraEntropy) || std::ranges::count(entropies, entropy) != 0) continue;
      entropies.insert(entropies.begin() + (entropies.empty() ? 0 : 1), entropy);
      if (entropies.size() > kMostEntropies) entropies.pop_back();
    }
  }
}

Bytes HintMaker::save() const { return codec::encode(state_); }

}  // namespace perdix::consensus
