#include "index/mentions.hpp"

#include <utility>

namespace perdix::index {

std::vector<Credential> accountsNamedBy(const Tx& tx) {
  std::vector<Credential> accounts;
  if (!tx.valid) return accounts;
  for (const Withdrawal& withdrawal : tx.withdrawals) accounts.push_back(withdrawal.account.credential);
  for (const Certificate& certificate : tx.certificates) {
    if (const auto* stake = std::get_if<cert::Stake>(&certificate)) accounts.push_back(stake->account);
    if (const auto* deregister = std::get_if<cert::Deregister>(&certificate)) accounts.push_back(deregister->account);
  }
  return accounts;
}

void indexTx(store::Batch& batch, const Tx& tx, const ResolvedInputs& resolved, Ref ref) {
  const auto mention = [&](Label label) { batch.insert(kMentions, mentionKey(label, ref)); };
  mention(Label::transaction(tx.id));
  for (const OutRef& input : tx.spent()) mention(Label::spenderOf(input));
  for (const Credential& account : accountsNamedBy(tx)) mention(Label::stake(account));

  ByteView previous;
  for (const std::span<const Output> outputs : {resolved.spentBy(tx), tx.produced()}) {
    for (const Output& output : outputs) {
      if (equal(std::exchange(previous, output.address), output.address)) continue;
      const Address address = Address::parse(output.address);
      mention(Label::payment(address.payment));
      if (address.stake) mention(Label::stake(*address.stake));
    }
  }
}

}  // namespace perdix::index
