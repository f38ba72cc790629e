#include "rules/phase1/balance.hpp"

#include "rules/phase1/checks.hpp"

namespace perdix::rules {
namespace {

std::strong_ordering compareTokens(const Balance::Token& a, const Balance::Token& b) {
  const std::strong_ordering byPolicy = compare(a.policy, b.policy);
  return std::is_neq(byPolicy) ? byPolicy : compare(a.name, b.name);
}

}  // namespace

void Balance::consume(const Output& output) {
  ada.consumed += output.lovelace;
  for (const Asset& asset : decodeAssets(output.assets)) {
    entries_.push_back({{asset.quantity, 0}, asset.policy, asset.name});
  }
}

void Balance::produce(const Output& output) {
  ada.produced += output.lovelace;
  for (const Asset& asset : decodeAssets(output.assets)) {
    entries_.push_back({{0, asset.quantity}, asset.policy, asset.name});
  }
}

void Balance::mint(ByteView multiAsset) {
  for (const Asset& asset : decodeAssets(multiAsset)) {
    const Sides sides = asset.quantity > 0 ? Sides{asset.quantity, 0} : Sides{0, -asset.quantity};
    entries_.push_back({sides, asset.policy, asset.name});
  }
}

std::optional<Balance::Token> Balance::unbalancedToken() {
  std::sort(entries_.begin(), entries_.end(),
            [](const Token& a, const Token& b) { return std::is_lt(compareTokens(a, b)); });
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    Token total = *entry;
    for (++entry; entry != entries_.end() && std::is_eq(compareTokens(*entry, total)); ++entry) {
      total.consumed += entry->consumed;
      total.produced += entry->produced;
    }
    if (total.consumed != total.produced) return total;
  }
  return std::nullopt;
}

void phase1::checkValueConserved(const Subject& subject) {
  const Tx& tx = subject.tx;
  Balance balance;
  for (const Output& input : subject.resolved.inputs) balance.consume(input);
  for (const Withdrawal& withdrawal : tx.withdrawals) balance.ada.consumed += withdrawal.amount;
  balance.ada.consumed += subject.effects.refunds;
  balance.mint(tx.mint);
  for (const Output& output : tx.outputs) balance.produce(output);
  balance.ada.produced += i128{tx.fee} + subject.effects.deposits + tx.donation;

  if (balance.ada.consumed != balance.ada.produced) {
    refuse("ValueNotConservedUTxO",
           "it consumes {} lovelace ({} of them refunds) and produces {} ({} of them deposits)", balance.ada.consumed,
           subject.effects.refunds, balance.ada.produced, subject.effects.deposits);
  }
  if (const auto token = balance.unbalancedToken()) {
    refuse("ValueNotConservedUTxO", "it consumes {} of token {} and produces {}", token->consumed, *token,
           token->produced);
  }
}

}  // namespace perdix::rules
