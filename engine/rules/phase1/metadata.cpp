// The auxiliary data: the body must state its hash, and any Plutus scripts in it must be well formed. The limit on
// the length of its strings is the decoder's.
#include "cbor/reader.hpp"
#include "crypto/hash.hpp"
#include "rules/phase1/checks.hpp"

namespace perdix::rules::phase1 {
namespace {

/// Only Alonzo's form of auxiliary data, a tagged map, can hold any.
std::vector<Script> plutusScriptsIn(ByteView auxiliary) {
  constexpr u64 kAlonzoForm = 259;
  constexpr u64 kPlutusV1Key = 2;
  constexpr u64 kPlutusV3Key = 4;

  std::vector<Script> scripts;
  cbor::Reader reader(auxiliary);
  if (!reader.optionalTag(kAlonzoForm)) return scripts;
  for (cbor::Items fields = reader.map(); reader.next(fields);) {
    const u64 key = reader.uint();
    if (key < kPlutusV1Key || key > kPlutusV3Key) {
      reader.skip();
      continue;
    }
    const auto language = static_cast<ScriptLanguage>(key - kPlutusV1Key + static_cast<u64>(ScriptLanguage::PlutusV1));
    for (cbor::Items items = reader.array(); reader.next(items);) scripts.push_back({language, reader.bytes()});
  }
  return scripts;
}

}  // namespace

void checkMetadata(const Subject& subject) {
  const Tx& tx = subject.tx;
  if (tx.auxiliary.empty()) {
    if (tx.auxiliaryHash)
      refuse("MissingTxMetadata", "it states the metadata hash {}, but has no metadata", *tx.auxiliaryHash);
    return;
  }
  const Hash32 hash = crypto::blake2b256(tx.auxiliary);
  if (!tx.auxiliaryHash) refuse("MissingTxBodyMetadataHash", "it does not state its metadata's hash, {}", hash);
  if (*tx.auxiliaryHash != hash)
    refuse("ConflictingMetadataHash", "it states the metadata hash {}, and its metadata's is {}", *tx.auxiliaryHash,
           hash);

  for (const Script& script : plutusScriptsIn(tx.auxiliary))
    if (!isWellFormed(script, subject.protocol()))
      refuse("InvalidMetadata", "script {} in its metadata is not well formed at protocol {}", script.hash(),
             subject.protocol());
}

}  // namespace perdix::rules::phase1
