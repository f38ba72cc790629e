#include "forge/bulk/producer.hpp"

#include "base/error.hpp"
#include "forge/bulk/draw.hpp"
#include "forge/bulk/files.hpp"
#include "forge/praos.hpp"

namespace perdix::forge::bulk {

Producer::Producer(const Network& network, std::filesystem::path folder)
    : network_(network), folder_(std::move(folder)), state_{.nonces = consensus::Nonces::initial(network.genesis)} {
  const NetworkFiles& files = network.files;
  writeFile(folder_ / "config.json", asBytes(files.config));
  for (const auto& [era, text] : files.genesis) writeFile(folder_ / (era + "-genesis.json"), asBytes(text));
}

bool Producer::hasRoomFor(size_t txSize) const {
  constexpr size_t kFraming = 16;
  const size_t taken = kFraming + bodies_.view().size() + witnesses_.view().size() + metadata_.view().size();
  return taken + txSize <= network_.genesis.shelleyParams.maxBlockBodySize;
}

void Producer::add(const SignedTx& tx) {
  constexpr size_t kEnvelope = 2;
  if (tx.size() + kEnvelope > network_.genesis.shelleyParams.maxTxSize) {
    throw Error(Fault::Input, format("A transaction for slot {} has {} bytes, which is too many.", slot(), tx.size()));
  }
  const u64 mostMemory = network_.genesis.alonzoParams.values.maxBlockExUnits.memory;
  if (!hasRoomFor(tx.size()) || scriptMemory_ + tx.budget.memory > mostMemory) endBlock();
  scriptMemory_ += tx.budget.memory;
  bodies_.raw(tx.body);
  witnesses_.raw(tx.witnesses);
  if (!tx.metadata.empty()) {
    metadata_.uint(txCount_).raw(tx.metadata);
    ++metadataCount_;
  }
  ++txCount_;
}

void Producer::endBlock() {
  const Genesis& genesis = network_.genesis;
  const Epoch epoch{slot().number() / genesis.calendar.epochSlots};
  if (epoch != state_.nonces.epoch) state_.nonces.enterEpoch(epoch, Era::Conway, std::nullopt);

  const Issuer& leader = network_.keys.pools[poolOfTurn(slot().number(), static_cast<size_t>(network_.plan.pools))];
  Header draft{.era = Era::Conway, .slot = slot()};
  const Hash32 input = consensus::vrfInputs(draft.era, draft.slot, state_.nonces.active).leader;
  std::tie(draft.praos.leaderVrf.proof, draft.praos.leaderVrf.output) = leader.vrf.proveCarelessly(input);
  draft.praos.version = genesis.shelleyParams.version;
  const std::array parts{cbor::Writer().array(txCount_).raw(bodies_.take()).take(),
                         cbor::Writer().array(txCount_).raw(witnesses_.take()).take(),
                         cbor::Writer().map(metadataCount_).raw(metadata_.take()).take(),
                         cbor::Writer().array(0).take()};
  const Bytes item = sealBlock(genesis, state_, leader, std::move(draft), parts);

  const Header header = decodeHeader(item, genesis.calendar.byronEpochSlots);
  state_.tip = consensus::Tip::of(header);
  consensus::noteCertificate(state_, header.praos);
  state_.nonces.absorb(header, genesis, Slot{(epoch.number() + 1) * genesis.calendar.epochSlots});
  transactions_ += std::exchange(txCount_, 0);
  metadataCount_ = 0;
  scriptMemory_ = 0;
  rawSize_ += item.size();
  append(unwritten_, item);
  // A node's file spans 10k slots, in which mainnet makes k/2 blocks.
  if (inTail_ || slot().number() % (genesis.securityParam / 2) == 0) flush();
}

void Producer::beginTail() {
  if (!unwritten_.empty()) flush();
  inTail_ = true;
}

void Producer::addRival() const {
  Producer rival = *this;
  rival.isRival_ = true;
  rival.endBlock();
}

void Producer::flush() {
  std::string name = std::to_string(files_++);
  name.insert(0, 5 - std::min<size_t>(name.size(), 5), '0');
  writeFile(folder_ / (isRival_ ? "rivals" : inTail_ ? "tail" : "immutable") / (name + ".chunk"), unwritten_);
  unwritten_.clear();
}

}  // namespace perdix::forge::bulk
