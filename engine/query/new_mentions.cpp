#include "query/new_mentions.hpp"

#include <numeric>

#include "chain/stand_in.hpp"
#include "chainstate/pieces.hpp"
#include "crypto/hash.hpp"
#include "query/history.hpp"

namespace perdix::query {
namespace {

/// Up to this many keys are simply all looked up.
constexpr u64 kFewKeys = 256;
/// Looking up a key costs about as much as reading this much of the chain.
constexpr u64 kChainBytesPerKey = 256;

/// The hashes of the keys that a transaction pays or, as its witnesses tell, may spend from.
void forEachKeyIn(const Tx& tx, const auto& visit) {
  for (const Output& output : tx.produced()) visit(Address::parse(output.address).payment.hash);
  for (const KeyWitness& witness : tx.witnesses.keys) visit(crypto::blake2b224(witness.key));
  for (const BootstrapWitness& witness : tx.witnesses.bootstraps) {
    Bytes key = copyOf(witness.key);
    append(key, witness.chainCode);
    visit(ByronAddress::rootOf(ByronAddress::Kind::PublicKey, key, witness.attributes));
  }
}

/// Those of an account's labels that the blocks can mention. Empty if they include Byron's, whose witnesses are not
/// decoded, or any without witnesses.
std::optional<std::vector<index::Label>> labelsSince(index::Ref from, const Owner& owner, const ChainReader& reader) {
  std::vector<index::Label> labels{index::Label::stake(*owner.stake)};
  const auto take = [&](const Hash28& hash) {
    if (owner.hasKey(hash)) labels.push_back(index::Label::payment({Credential::Kind::Key, hash}));
  };
  for (const auto& [piece, start] :
       chainstate::piecesOf(reader.tables(), from.offset, reader.summary().position.chainBytes)) {
    for (const StoredBlock& stored : reader.blocksOf(piece, start)) {
      if (isByron(stored.block.header.era) || lacksWitnesses(stored.block)) return std::nullopt;
      for (const Tx& tx : stored.block.txs) forEachKeyIn(tx, take);
    }
  }
  return labels;
}

}  // namespace

std::vector<Mention> mentionsSince(index::Ref from, const Owner& owner, const ChainReader& reader) {
  const u64 newBytes = reader.summary().position.chainBytes - from.offset;
  if (newBytes == 0) return {};
  const u64 keys = std::accumulate(owner.reached.begin(), owner.reached.end(), u64{0});
  const bool readsBlocks = from.offset != 0 && keys > kFewKeys && newBytes <= keys * kChainBytesPerKey &&
                           from.offset >= reader.summary().prunedBefore;
  auto labels = readsBlocks ? labelsSince(from, owner, reader) : std::nullopt;
  if (!labels) return mentionsOf(owner, reader, {from});
  return mentionsOfAny(std::move(*labels), reader, {std::max(from, reachOf(owner, reader).from)});
}

}  // namespace perdix::query
