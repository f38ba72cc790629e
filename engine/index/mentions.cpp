#include "index/mentions.hpp"

#include "index/tokens.hpp"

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

std::optional<Label> secondLabel(const Address& address) {
  if (address.stake) return Label::stake(*address.stake);
  return address.payment.isScript() ? std::optional(Label::stakeless(address.payment)) : std::nullopt;
}

void InputSet::add(size_t input) {
  bits.resize(std::max(bits.size(), input / 8 + 1));
  bits[input / 8] |= 1 << input % 8;
}

void InputSet::unite(const InputSet& other) {
  bits.resize(std::max(bits.size(), other.bits.size()));
  for (size_t i = 0; i < other.bits.size(); ++i) bits[i] |= other.bits[i];
}

void InputSet::intersect(const InputSet& other) {
  bits.resize(std::min(bits.size(), other.bits.size()));
  for (size_t i = 0; i < bits.size(); ++i) bits[i] &= other.bits[i];
  while (!bits.empty() && bits.back() == 0) bits.pop_back();
}

void forEachMention(const Tx& tx, std::span<const Output> spent,
                    const std::function<void(Label, const InputSet&)>& visit) {
  // A use is a label, with an input's position in the bits beneath it. Bare numbers are the quickest to sort.
  constexpr unsigned kInputBits = 64 - 8 * Label::kSize;
  constexpr size_t kNoInput = (size_t{1} << kInputBits) - 1;
  std::vector<u64> uses;
  uses.reserve(1 + 3 * spent.size() + 2 * tx.produced().size());
  const auto use = [&uses](Label label, size_t input) { uses.push_back(label.hash << kInputBits | input); };

  // A transaction's inputs often share an address, and so do its outputs.
  ByteView lastAddress;
  Label payment;
  std::optional<Label> second;
  const auto useAddress = [&](ByteView bytes, size_t input) {
    if (lastAddress.empty() || store::compareKeys(bytes, lastAddress) != 0) {
      const Address address = Address::parse(bytes);
      lastAddress = bytes;
      payment = Label::payment(address.payment);
      second = secondLabel(address);
    }
    use(payment, input);
    if (second) use(*second, input);
  };
  use(Label::transaction(tx.id), kNoInput);
  for (const Credential& account : accountsNamedBy(tx)) use(Label::stake(account), kNoInput);
  forEachMintLabel(tx, [&use](Label label) { use(label, kNoInput); });
  for (const Output& output : tx.produced()) useAddress(output.address, kNoInput);
  for (size_t input = 0; input < spent.size(); ++input) {
    use(Label::transaction(tx.spent()[input].tx), input);
    if (!spent[input].address.empty()) useAddress(spent[input].address, input);
  }

  std::ranges::sort(uses);
  InputSet inputs;
  for (size_t i = 0; i < uses.size(); ++i) {
    const Label label{uses[i] >> kInputBits};
    if (const auto input = static_cast<size_t>(uses[i] & kNoInput); input != kNoInput) inputs.add(input);
    if (i + 1 < uses.size() && uses[i + 1] >> kInputBits == label.hash) continue;
    visit(label, inputs);
    inputs.bits.clear();
  }
}

void indexTx(store::Batch& batch, const Tx& tx, const ResolvedInputs& resolved, Ref ref) {
  forEachMention(tx, resolved.spentBy(tx), [&](Label label, const InputSet& inputs) {
    batch.insert(kMentions, mentionKey(label, ref), inputs.bits);
  });
}

}  // namespace perdix::index
