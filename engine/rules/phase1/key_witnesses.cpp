// Who must have signed. Whether the signatures are genuine is checked apart from this, in batches.
#include "chain/address.hpp"
#include "crypto/hash.hpp"
#include "rules/phase1/checks.hpp"

namespace perdix::rules::phase1 {
namespace {

/// The root of the Byron address that this witness can spend from.
KeyHash addressRoot(const BootstrapWitness& witness) {
  // The CBOR of `[0, [0, key and chain code], attributes]`, up to the key. It states 64 bytes whatever follows.
  constexpr std::array<u8, 6> kPrefix = {0x83, 0x00, 0x82, 0x00, 0x58, 0x40};
  Bytes spendingData = copyOf(kPrefix);
  append(spendingData, witness.key);
  append(spendingData, witness.chainCode);
  append(spendingData, witness.attributes);
  return crypto::blake2b224(crypto::sha3_256(spendingData));
}

/// The key witnesses and the bootstrap witnesses: either kind may stand for any key.
class Signatories {
 public:
  explicit Signatories(const Subject& subject) : keys_(subject.signers), excused_(subject.excused) {
    for (const BootstrapWitness& witness : subject.tx.witnesses.bootstraps) roots_.push_back(addressRoot(witness));
    std::sort(roots_.begin(), roots_.end());
  }

  bool include(const KeyHash& key) const {
    return std::binary_search(keys_.begin(), keys_.end(), key) || std::binary_search(roots_.begin(), roots_.end(), key);
  }

  /// `role` and `detail` say why the key must sign.
  void require(const KeyHash& key, std::string_view role, const auto& detail) const {
    if (include(key)) return;
    if (!excused_) refuse("MissingVKeyWitnessesUTXOW", "key {} has not signed, and {} {} needs it", key, role, detail);
    excused_->required.insert(key);
  }
  void require(const Credential& credential, std::string_view role, const auto& detail) const {
    if (!credential.isScript()) require(credential.hash, role, detail);
  }

 private:
  std::span<const KeyHash> keys_;
  MissingSigners* excused_;
  std::vector<KeyHash> roots_;
};

const GenesisDelegates& delegatesOf(const Subject& subject) {
  if (!subject.effects.delegates) throw std::logic_error("the ledger did not supply the genesis delegates");
  return *subject.effects.delegates;
}

void requireOwners(const Signatories& signatories, std::string_view role, std::span<const OutRef> refs,
                   std::span<const Output> outputs) {
  for (size_t index = 0; index < outputs.size(); ++index) {
    signatories.require(Address::parse(outputs[index].address).payment, role, refs[index]);
  }
}

void requireAuthors(const Signatories& signatories, std::span<const Certificate> certificates) {
  for (size_t index = 0; index < certificates.size(); ++index) {
    if (const auto author = authorOf(certificates[index])) signatories.require(*author, "certificate", index);
    if (const auto* registration = std::get_if<cert::RegisterPool>(&certificates[index])) {
      for (const KeyHash& owner : registration->params.owners) {
        signatories.require(owner, "the list of owners of pool", registration->params.id);
      }
    }
  }
}

}  // namespace

void checkKeyWitnesses(const Subject& subject) {
  const Tx& tx = subject.tx;
  const Signatories signatories(subject);
  requireOwners(signatories, "input", tx.inputs, subject.resolved.inputs);
  requireOwners(signatories, "collateral", tx.collateral, subject.resolved.collateral);
  requireAuthors(signatories, tx.certificates);
  for (size_t index = 0; index < tx.withdrawals.size(); ++index) {
    signatories.require(tx.withdrawals[index].account.credential, "withdrawal", index);
  }
  for (size_t index = 0; index < tx.requiredSigners.size(); ++index) {
    signatories.require(tx.requiredSigners[index], "required signer", index);
  }
  for (size_t index = 0; const auto& [voter, votes] : tx.votes) signatories.require(voter.credential, "voter", index++);

  if (!tx.update) return;
  // A proposer that is not a genesis key is the update rule's to refuse.
  for (const auto& [genesisKey, delegate] : delegatesOf(subject)) {
    if (tx.update->updates.contains(genesisKey)) {
      signatories.require(delegate.key, "the update proposed for genesis key", genesisKey);
    }
  }
}

void checkInstantRewardQuorum(const Subject& subject) {
  const auto& certificates = subject.tx.certificates;
  if (std::none_of(certificates.begin(), certificates.end(), [](const Certificate& certificate) {
        return std::holds_alternative<cert::InstantRewards>(certificate);
      }))
    return;

  const Signatories signatories(subject);
  std::set<KeyHash> signedBy;
  for (const auto& [genesisKey, delegate] : delegatesOf(subject)) {
    if (subject.excused || signatories.include(delegate.key)) signedBy.insert(delegate.key);
  }
  const u64 quorum = subject.environment.genesis.updateQuorum;
  if (signedBy.size() < quorum) {
    refuse("MIRInsufficientGenesisSigsUTXOW", "{} genesis delegates signed its instant rewards, and {} must",
           signedBy.size(), quorum);
  }
}

}  // namespace perdix::rules::phase1
