#include "wallet/balance.hpp"

#include "ledger/accounts.hpp"
#include "ledger/journal.hpp"
#include "wallet/holdings.hpp"
#include "wallet/names.hpp"
#include "wallet/value.hpp"

namespace perdix::wallet {
namespace {

using ledger::Credit;

/// A reward is paid at the start of the second epoch after the one in which it was earned.
constexpr Epoch kRewardDelay = 2;

void addAccount(Json& balance, const Credential& credential, const ChainReader& reader) {
  std::map<std::pair<Epoch, u8>, Lovelace> credits;
  const auto key = index::keyOf(credential);
  reader.tables().scanPrefix(index::kCredits, key, [&](const store::Entry& entry) {
    const auto [kind, amount] = codec::decode<index::CreditRecord>(entry.value);
    credits[{readBigEndian(entry.key.subspan(key.size(), 4)), kind}] += amount;
  });
  const std::optional<Bytes> stored = reader.tables().find(index::kAccounts, key);
  const auto account = stored ? codec::decode<ledger::Account>(*stored) : ledger::Account();
  if (account.registered) {
    balance.add("rewardBalance", toText(account.rewards));
    if (account.pool) balance.add("pool", poolName(*account.pool));
    if (account.drep) balance.add("drep", drepName(*account.drep));
  } else if (credits.empty()) {
    return;
  }

  constexpr const char* kinds[] = {"reward", "poolDepositRefund", "instantReward", "treasuryWithdrawal",
                                   "proposalRefund"};
  Json rewards = Json::array();
  Json others = Json::array();
  for (const auto& [when, amount] : credits) {
    const auto [epoch, kind] = when;
    if (kind == static_cast<u8>(Credit::Kind::Reward)) {
      rewards.push(Json::object({{"earnedEpoch", epoch - kRewardDelay}, {"lovelace", toText(amount)}}));
    } else {
      others.push(Json::object({{"epoch", epoch}, {"kind", kinds[kind]}, {"lovelace", toText(amount)}}));
    }
  }
  balance.add("rewards", std::move(rewards));
  balance.add("otherCredits", std::move(others));
}

}  // namespace

Json balanceOf(const Owner& owner, const ChainReader& reader) {
  Value total;
  u64 utxos = 0;
  forEachHolding(owner, reader.tables(), [&](const OutRef&, const Output& output) {
    total.add(Value::of(output));
    ++utxos;
  });

  constexpr const char* kinds[] = {"stake", "payment", "address", "account"};
  Json balance = Json::object({{"id", owner.id},
                               {"kind", kinds[static_cast<size_t>(owner.kind)]},
                               {"lovelace", toText(total.lovelace)},
                               {"utxos", utxos},
                               {"assets", total.assetsJson()}});
  if (owner.stake && owner.kind != Owner::Kind::Stake)
    balance.add("stakeAddress", stakeName(*owner.stake, reader.genesis()));
  if (owner.mayLackKeys) balance.add("mayLackAddresses", true);
  if (owner.hasAccount()) addAccount(balance, *owner.stake, reader);
  return balance;
}

}  // namespace perdix::wallet
