#include "chain/address_text.hpp"
#include "forge/bulk/chains.hpp"

namespace perdix::forge::bulk {
namespace {

constexpr std::array<size_t, 2> kOutputsPerReceipt{40, 39};
constexpr size_t kInputsPerPayment = 55;
constexpr size_t kStrangersPerBlock = 10;
constexpr u32 kRoundsPerToken = 5;
constexpr size_t kInputsPerSmallPayment = 3;
constexpr u64 kSmallTransactionsPerBlock = 100;
constexpr u64 kSmallTransactionsPerToken = 4000;

/// An account's transactions, and the counts that a wallet must find. Each role's addresses are used in turn.
class WalletChain {
 public:
  WalletChain(World& world, const TreeKey& account, u32 addressesPerRole = UINT32_MAX)
      : world_(world),
        roles_{account.child(0), account.child(1)},
        stake_(world.keys.adopt(account.child(2).child(0))),
        addressesPerRole_(addressesPerRole) {}

  void receive(size_t outputs, std::optional<Token> token = std::nullopt) {
    Order order;
    while (order.outputs.size() < outputs)
      order.outputs.push_back({next(0), 2 * kAda + world_.random.below(50 * kAda)});
    if (token) order.mint = order.outputs.front().tokens = {*token};
    submit(order);
    for (Coin& coin : order.outputs) purse_.add(std::move(coin));
  }

  /// The change takes the tokens. It is returned, and is spent only if the caller puts it in the purse.
  Coin pay(size_t inputs, bool registers) {
    Order order{.outputs = {{stranger()}, {next(1)}}};
    std::vector<Token>& tokens = order.outputs.back().tokens;
    while (order.inputs.size() < inputs) {
      const Coin& input = order.inputs.emplace_back(purse_.take(world_.random, 0));
      tokens.insert(tokens.end(), input.tokens.begin(), input.tokens.end());
    }
    std::ranges::sort(tokens);
    if (registers) world_.registerAccount(order, stake_);
    submit(order);
    return order.outputs[1];
  }

  void keep(Coin coin) { purse_.add(std::move(coin)); }

  void addStrangers(size_t count) {
    for (size_t i = 0; i < count; ++i) {
      Order other{.outputs = {{stranger()}, {stranger()}}};
      world_.submit(other);
    }
  }

  void endBlock() {
    addStrangers(kStrangersPerBlock);
    world_.producer.endBlock();
  }

  /// Ends the mirror's blocks, and returns what a benchmark must know of them.
  Json beginTail() {
    world_.producer.beginTail();
    const Bytes payee = world_.teller.addressOf(stranger());
    return Json::object({{"end", milestone()}, {"payee", toText(Address::parse(payee))}});
  }

  Json milestone() const {
    Json counts = Json::object({{"usedAddresses", keys_[0].size() + keys_[1].size()},
                                {"transactions", transactions_},
                                {"utxos", utxos_},
                                {"lovelace", toText(lovelace_)}});
    Json facts = world_.milestone();
    facts.add("wallet", std::move(counts));
    return facts;
  }

 private:
  Owner stranger() { return {world_.keys.fresh(), world_.keys.fresh()}; }

  Owner next(size_t role) {
    const u32 index = turns_[role]++ % addressesPerRole_;
    if (index == keys_[role].size()) keys_[role].push_back(world_.keys.adopt(roles_[role].child(index)));
    return {keys_[role][index], stake_};
  }

  void submit(Order& order) {
    world_.submit(order);
    ++transactions_;
    count(order.inputs, -1);
    count(order.outputs, 1);
  }

  void count(std::span<const Coin> coins, i64 sign) {
    for (const Coin& coin : coins) {
      if (coin.owner.account != stake_) continue;
      utxos_ += sign;
      lovelace_ += sign * static_cast<i64>(coin.lovelace.number());
    }
  }

  World& world_;
  std::array<TreeKey, 2> roles_;
  KeyNumber stake_;
  u32 addressesPerRole_;
  Purse purse_;
  std::array<std::vector<KeyNumber>, 2> keys_;
  std::array<u32, 2> turns_{};
  u64 transactions_ = 0;
  i64 utxos_ = 0;
  i64 lovelace_ = 0;
};

}  // namespace

Json forgeWallet(World& world, const TreeKey& account, u64 rounds, u64 tail) {
  WalletChain chain(world, account);
  for (u32 round = 0; round < rounds; ++round) {
    const Token token{round % Teller::kPolicyOctaves, round};
    chain.receive(kOutputsPerReceipt[0], round % kRoundsPerToken == 0 ? std::optional(token) : std::nullopt);
    chain.endBlock();
    chain.receive(kOutputsPerReceipt[1]);
    chain.endBlock();
    chain.pay(kInputsPerPayment, round == 0);
    chain.endBlock();
  }
  Json facts = chain.beginTail();
  for (u64 block = 0; block < tail; ++block) {
    chain.receive(1);
    chain.endBlock();
  }
  facts.add("afterTail", chain.milestone());
  return facts;
}

Json forgeBusyWallet(World& world, const TreeKey& account, u64 transactions, u32 addresses, u64 tail) {
  WalletChain chain(world, account, addresses / 2);
  for (u64 done = 0; done < transactions; ++done) {
    const auto serial = static_cast<u32>(done / kSmallTransactionsPerToken);
    const Token token{serial % Teller::kPolicyOctaves, serial};
    if (done % (kInputsPerSmallPayment + 1) == kInputsPerSmallPayment) {
      chain.keep(chain.pay(kInputsPerSmallPayment, done == kInputsPerSmallPayment));
    } else {
      chain.receive(1, done % kSmallTransactionsPerToken == 0 ? std::optional(token) : std::nullopt);
    }
    if ((done + 1) % kSmallTransactionsPerBlock == 0 || done + 1 == transactions) chain.endBlock();
  }
  Json facts = chain.beginTail();
  for (u64 block = 0; block < tail; ++block) {
    chain.addStrangers(kStrangersPerBlock);
    world.producer.addRival();
    chain.endBlock();
  }
  facts.add("afterTail", chain.milestone());
  return facts;
}

}  // namespace perdix::forge::bulk
