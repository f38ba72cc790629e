#include "base/error.hpp"
#include "forge/bulk/chains.hpp"
#include "forge/bulk/contents.hpp"
#include "forge/bulk/draw.hpp"
#include "forge/bulk/state_chain.hpp"

namespace perdix::forge::bulk {
namespace {

/// Makes outputs of many shapes, and counts each shape.
class VariedOutputs {
 public:
  VariedOutputs(World& world, StateChain& chain) : world_(world), random_(world.random), chain_(chain) {
    for (u32 number = 0; number < 1U << kScriptOctaves; ++number) {
      Contract& contract =
          contracts_.emplace_back(Contract{drawIdleValidator(random_, 1000 + random_.indexBelow(6000))});
      contract.hash = Script{ScriptLanguage::PlutusV3, contract.script}.hash();
    }
  }

  /// The chain remembers about one plain output in `stride`, for its payments.
  void create(u64 outputs, u64 stride) {
    const Lovelace mean = world_.teller.faucet() / 10 * 8 / outputs;
    while (made_ < outputs) {
      Order order = drawOrder(outputs - made_, mean);
      world_.submit(order);
      made_ += order.outputs.size();
      for (Coin& coin : std::span(order.outputs).subspan(order.referenceScript.empty() ? 0 : 1)) {
        if (coin.tokens.empty() && !coin.owner.contract && random_.below(stride) == 0) chain_.remember(std::move(coin));
      }
    }
    chain_.endBlock();
  }

  Json counts() const {
    return Json::object({{"withTokens", withTokens_}, {"withDatums", withDatums_}, {"withScripts", withScripts_}});
  }

 private:
  static constexpr Band kTokensInOutput[] = {{667, 0, 0}, {260, 1, 1}, {50, 2, 4}, {23, 5, 28}};
  // In a thousand outputs.
  static constexpr u32 kAtContracts = 100;
  static constexpr u32 kWithoutStake = 120;
  /// In a thousand transactions.
  static constexpr u32 kWithScript = 80;
  static constexpr u32 kScriptOctaves = 8;
  /// A transaction takes no more outputs once they may have this many bytes. That leaves room for the largest output,
  /// the witnesses and a script.
  static constexpr size_t kOutputBytes = 5000;

  const Contract& drawContract() { return contracts_[drawRank(random_, kScriptOctaves)]; }

  Order drawOrder(u64 mostOutputs, Lovelace mean) {
    Order order;
    if (chance(random_, kWithScript)) {
      order.referenceScript = drawContract().script;
      order.outputs.push_back({{chain_.owner(made_).key}});
      ++withScripts_;
    }
    std::array<u32, 3> policies{};
    for (u32& policy : policies) policy = drawRank(random_, Teller::kPolicyOctaves);
    for (size_t bytes = 0; bytes < kOutputBytes && order.outputs.size() < mostOutputs;) {
      Coin& coin = order.outputs.emplace_back(Coin{drawOwner(), mean / 2 + random_.below(mean)});
      if (coin.owner.contract) coin.datum = static_cast<u32>(withDatums_++);
      for (u32 left = draw(random_, kTokensInOutput); left > 0; --left)
        coin.tokens.push_back({policies[random_.indexBelow(policies.size())], serial_++});
      std::ranges::sort(coin.tokens);
      order.mint.insert(order.mint.end(), coin.tokens.begin(), coin.tokens.end());
      withTokens_ += coin.tokens.empty() ? 0 : 1;
      bytes += 80 + coin.tokens.size() * kMostTokenBytes + (coin.owner.contract ? kMostDatumBytes : 0);
    }
    std::ranges::sort(order.mint);
    return order;
  }

  Owner drawOwner() {
    const u64 lot = random_.below(1000);
    if (lot < kAtContracts) return {.contract = &drawContract()};
    if (lot < kAtContracts + kWithoutStake) return {chain_.owner(staked_).key};
    return chain_.owner(staked_++);
  }

  World& world_;
  Random& random_;
  StateChain& chain_;
  std::deque<Contract> contracts_;
  u32 serial_ = 0;
  u64 made_ = 0;
  u64 staked_ = 0;
  u64 withTokens_ = 0;
  u64 withDatums_ = 0;
  u64 withScripts_ = 0;
};

/// The account is paid at 100 addresses, and then empties the first 60. A snapshot has no trace of those, and they are
/// three times the gap after which a wallet usually stops looking.
Json fundPastEmptiedAddresses(World& world, StateChain& chain, const TreeKey& account) {
  constexpr u32 kPaid = 100;
  constexpr u32 kEmptied = 60;
  const KeyNumber stake = world.keys.adopt(account.child(2).child(0));
  const TreeKey receiving = account.child(0);
  Order receipt;
  for (u32 index = 0; index < kPaid; ++index)
    receipt.outputs.push_back({{world.keys.adopt(receiving.child(index)), stake}, 100 * kAda});
  world.submit(receipt);

  Order payment{.inputs = {receipt.outputs.begin(), receipt.outputs.begin() + kEmptied}, .outputs = {{chain.owner(0)}}};
  world.registerAccount(payment, stake);
  world.submit(payment);
  Lovelace left;
  for (const Coin& coin : std::span(receipt.outputs).subspan(kEmptied)) left += coin.lovelace;
  return Json::object({{"utxos", kPaid - kEmptied}, {"lovelace", toText(left)}, {"transactions", 2}});
}

}  // namespace

Json forgeHeadStart(World& world, const TreeKey& account, u64 outputs, u64 accounts, u64 tail) {
  const u64 k = world.network.genesis.securityParam;
  const u64 epochSlots = world.network.genesis.calendar.epochSlots;
  StateChain chain(world, accounts);
  chain.registerAccounts();
  Json facts = Json::object({{"wallet", fundPastEmptiedAddresses(world, chain, account)},
                             {"payee", toText(Address::parse(world.teller.addressOf(chain.owner(1))))}});
  VariedOutputs varied(world, chain);
  constexpr u64 kStride = 10;
  varied.create(outputs, kStride);
  facts.add("outputs", varied.counts());

  // The delegations of epoch 0 are the go snapshot in epoch 3, whose rewards are worked out after 4k slots.
  const Slot snapshot{3 * epochSlots + 5 * k};
  if (world.producer.slot() > snapshot) throw Error(Fault::Input, "So large a state does not fit into three epochs.");
  chain.waitUntil(snapshot);
  facts.add("snapshot", world.milestone());
  // A node's snapshot is k blocks old, and mainnet's blocks are about a sixth full.
  chain.payUntil(snapshot + k / 6 + 1);
  world.producer.beginTail();
  facts.add("end", world.milestone());
  chain.payUntil(world.producer.slot() + tail);
  facts.add("afterTail", world.milestone());
  return facts;
}

}  // namespace perdix::forge::bulk
