// Every distribution here is fitted to the six public runs of mainnet's blocks, taken together. The benchmark's `shape`
// suite measures both sides, to show how close the fit is.
#include "chain/address_text.hpp"
#include "forge/bulk/chains.hpp"
#include "forge/bulk/contents.hpp"
#include "forge/bulk/draw.hpp"

namespace perdix::forge::bulk {
namespace {

constexpr Band kBlockBodyBytes[] = {{100, 0, 0},         {300, 0, 1600},     {200, 1600, 5900}, {200, 5900, 17000},
                                    {100, 17000, 41000}, {50, 41000, 81000}, {50, 81000, 89000}};
constexpr Band kKeyInputs[] = {{640, 1, 1}, {180, 2, 2},  {70, 3, 3},  {35, 4, 4},
                               {35, 5, 9},  {30, 10, 28}, {10, 29, 70}};
constexpr Band kOutputs[] = {{160, 1, 1}, {600, 2, 2}, {100, 3, 3}, {55, 4, 5}, {45, 5, 8}, {30, 8, 30}, {10, 31, 50}};
constexpr Band kRedeemers[] = {{550, 1, 1}, {200, 2, 2}, {150, 3, 4}, {60, 5, 9}, {40, 10, 30}};
/// In blocks. Half of the runs' inputs are older than the runs can tell.
constexpr Band kPlainInputAges[] = {{14, 0, 0},    {26, 1, 1},       {163, 2, 10},     {100, 11, 32},
                                    {80, 33, 100}, {117, 101, 1000}, {500, 1001, 1001}};
/// Looking for an address's other coins finds more young ones than old ones, so these are drawn older.
constexpr Band kLifelikeInputAges[] = {{20, 0, 0},    {40, 1, 1},      {170, 2, 10},     {60, 11, 32},
                                       {50, 33, 100}, {90, 101, 1000}, {570, 1001, 1001}};
constexpr Band kOutputTokens[] = {{450, 0, 0}, {400, 1, 1}, {100, 2, 4}, {50, 5, 28}};
constexpr Band kMintedTokens[] = {{500, 1, 1}, {300, 2, 10}, {200, 11, 40}};
constexpr Band kMetadataBytes[] = {{330, 1, 30}, {170, 30, 400}, {400, 400, 850}, {55, 850, 4000}, {45, 4000, 9000}};
constexpr u32 kScriptBytes[] = {4036, 8048, 3034, 4699, 1728, 8830, 4036};

// In a thousand transactions.
constexpr u32 kCarryMetadata = 179;
constexpr u32 kMint = 84;
constexpr u32 kWithdraw = 150;
constexpr u32 kRegister = 40;
constexpr u32 kRedelegate = 75;
constexpr u32 kLeave = 8;
constexpr u32 kNewOutputs = 165;
/// In a thousand that run scripts.
constexpr u32 kUseReference = 406;

enum Payee : u32 { kContract, kSameAgain, kChange, kBusy, kRecent, kAnyKnown, kNewcomer, kGatherer };
constexpr Band kPlainPayees[] = {{112, kContract, kContract}, {200, kSameAgain, kSameAgain}, {170, kChange, kChange},
                                 {140, kBusy, kBusy},         {60, kRecent, kRecent},        {88, kAnyKnown, kAnyKnown},
                                 {230, kNewcomer, kNewcomer}};
constexpr Band kLifelikePayees[] = {{112, kContract, kContract}, {290, kSameAgain, kSameAgain},
                                    {90, kChange, kChange},      {50, kBusy, kBusy},
                                    {30, kRecent, kRecent},      {18, kAnyKnown, kAnyKnown},
                                    {250, kNewcomer, kNewcomer}, {160, kGatherer, kGatherer}};
constexpr Band kRounds[] = {{250, 1, 1}, {500, 2, 4}, {250, 5, Validator::kMostRounds}};
/// In a thousand new addresses.
constexpr u32 kUnstaked = 250;
/// Addresses also name stake keys that are never registered, which a ledger must keep track of all the same.
constexpr size_t kStakeKeysPerAccount = 3;
constexpr u32 kContractOctaves = 5;
constexpr u32 kBusyOctaves = 9;
/// Like exchanges, the busiest addresses gather many outputs and spend them together.
constexpr size_t kGatherers = 24;

// Upper bounds, by which a transaction is kept within its limit.
constexpr size_t kFixedBytes = 900 + Teller::kTopUpBytes;
constexpr size_t kInputBytes = 140;
constexpr size_t kOutputBytes = 80;
constexpr size_t kMostTokensInOutput = 80;
/// The first input may be any coin at all.
constexpr size_t kFirstInputBytes = kInputBytes + kMostTokensInOutput * kMostTokenBytes;

constexpr size_t kMiddlingAddresses = 20;
constexpr size_t kSampledAddresses = 200;

/// Where the two kinds of traffic differ.
struct Habits {
  std::span<const Band> payees;
  std::span<const Band> inputAges;
  /// In a thousand transactions.
  u32 runScripts;
  /// Whether a transaction looks for more inputs at the addresses that it already spends from.
  bool sharesAddresses;
  bool scriptsWork;
  /// Tokens have one of 2^n policies.
  u32 policyOctaves;
  /// In a thousand entries of metadata, those that are a random hash.
  u32 hashesInMetadata;
  /// In a thousand unspent outputs.
  u32 tokens;
};
constexpr Habits kPlain{.payees = kPlainPayees,
                        .inputAges = kPlainInputAges,
                        .runScripts = 108,
                        .sharesAddresses = false,
                        .scriptsWork = false,
                        .policyOctaves = Teller::kPolicyOctaves,
                        .hashesInMetadata = 200,
                        .tokens = 2970};
constexpr Habits kLifelike{.payees = kLifelikePayees,
                           .inputAges = kLifelikeInputAges,
                           .runScripts = 145,
                           .sharesAddresses = true,
                           .scriptsWork = true,
                           .policyOctaves = 6,
                           .hashesInMetadata = 10,
                           .tokens = 3400};

class TrafficChain {
 public:
  TrafficChain(World& world, const Habits& habits)
      : world_(world), habits_(habits), random_(world.random), locked_((1U << kContractOctaves) - 1) {
    for (size_t number = 0; number < locked_.size(); ++number) deploy(kScriptBytes[number % std::size(kScriptBytes)]);
    addStakeKeys();
    if (habits.sharesAddresses) {
      for (const Contract& contract : contracts_) owners_.push_back(contract.collateral.owner);
    }
    while (owners_.size() < 1U << kBusyOctaves) newcomer();
    // One who runs a contract has had the transaction that deployed it.
    busy_ = {{{{.contract = &contracts_.front()}}, {owners_.front(), habits.sharesAddresses ? 1U : 0U}}};
    firstUtxos_ = world.teller.utxos();
  }

  void fillBlock() {
    // What a block takes beyond its size, the next ones lack.
    const Slot slot = world_.producer.slot();
    for (owed_ += draw(random_, kBlockBodyBytes); owed_ > 0;) owed_ -= static_cast<i64>(transact());
    world_.producer.endBlock();
    for (Slot ended = slot; ended < world_.producer.slot(); ++ended) {
      purse_.age();
      for (Purse& purse : locked_) purse.age();
    }
  }

  Json busyAddresses() const {
    Json list = Json::array();
    for (const auto& [owner, transactions] : busy_) {
      list.push(Json::object({{"address", textOf(owner)}, {"transactions", transactions}}));
    }
    return list;
  }

  /// The least of the busy ones. They have pages of transactions, but seldom two in one frame.
  Json middlingAddresses() const {
    Json list = Json::array();
    const size_t end = (1U << kBusyOctaves) - 1;
    for (size_t rank = end - kMiddlingAddresses; rank < end; ++rank) list.push(textOf(owners_[rank]));
    return list;
  }

  Json sampleAddresses() {
    Json list = Json::array();
    const size_t first = 1U << kBusyOctaves;
    for (size_t number = 0; number < kSampledAddresses; ++number) {
      list.push(textOf(owners_[first + random_.indexBelow(owners_.size() - first)]));
    }
    return list;
  }

 private:
  struct Busy {
    Owner owner;
    u64 transactions = 0;
  };

  std::string textOf(const Owner& owner) const { return toText(Address::parse(world_.teller.addressOf(owner))); }

  void deploy(size_t size) {
    const auto drawValidator = habits_.scriptsWork ? drawWorkingValidator : drawIdleValidator;
    Contract& contract = contracts_.emplace_back(Contract{drawValidator(random_, size)});
    contract.hash = Script{ScriptLanguage::PlutusV3, contract.script}.hash();
    const Owner keeper{world_.keys.fresh()};
    Order order{.outputs = {{keeper}, {keeper, 100 * kAda}}, .referenceScript = contract.script};
    world_.submit(order);
    contract.reference = order.outputs[0].ref;
    contract.collateral = order.outputs[1];
  }

  /// Returns its size.
  size_t transact() {
    Order order;
    room_ = static_cast<size_t>(world_.network.genesis.shelleyParams.maxTxSize) - kFixedBytes - kFirstInputBytes;
    if (chance(random_, habits_.runScripts)) unlock(order);
    if (chance(random_, kCarryMetadata)) describe(order);
    if (chance(random_, kMint)) mint(order);
    stake(order);
    // A script may see only slots whose time is certain.
    if (order.inputs.empty()) order.validUntil = world_.producer.slot() + 7200;
    room_ += kFirstInputBytes;

    // The two counts differ so little that chance alone would not keep to the UTxO set's growth.
    const bool ahead = world_.teller.utxos() > firstUtxos_ + transactions_ * kNewOutputs / 1000;
    const bool steer = chance(random_, 200);
    spend(order, purse_, draw(random_, kKeyInputs) + (steer && ahead ? 1 : 0), 0);
    pay(order, draw(random_, kOutputs) + (steer && !ahead ? 1 : 0));

    const SignedTx tx = world_.teller.sign(order, world_.teller.faucet() / 100'000);
    world_.producer.add(tx);
    ++transactions_;
    keep(order);
    return tx.size();
  }

  bool reserve(size_t bytes) {
    if (bytes > room_) return false;
    room_ -= bytes;
    return true;
  }

  void spend(Order& order, Purse& purse, u32 count, size_t witnessBytes) {
    for (; count > 0 && !purse.empty(); --count) {
      Coin coin = take(purse, order, count);
      if (!reserve(kInputBytes + witnessBytes + coin.tokens.size() * kMostTokenBytes))
        return purse.add(std::move(coin));
      order.inputs.push_back(std::move(coin));
    }
  }

  /// `count` more inputs are wanted.
  Coin take(Purse& purse, const Order& order, u32 count) {
    const u32 age = draw(random_, habits_.inputAges);
    if (!habits_.sharesAddresses || &purse != &purse_) return purse.take(random_, age);
    std::optional<Coin> coin;
    if (const Owner* last = order.inputs.empty() ? nullptr : &order.inputs.back().owner) {
      coin = last->contract ? std::nullopt : purse.takeBeside(*last);
      // Whoever runs a contract pays its fees, and gives its collateral.
      if (!coin) coin = purse.takeOf(last->contract ? last->contract->collateral.owner : *last, age);
    }
    if (!coin && count > 2) coin = purse.takeOf(gatherer(), age);
    return coin ? std::move(*coin) : purse.take(random_, age);
  }

  void unlock(Order& order) {
    const u32 number = drawRank(random_, kContractOctaves);
    order.byReference = chance(random_, kUseReference);
    if (!order.byReference) reserve(contracts_[number].script.size());
    spend(order, locked_[number], draw(random_, kRedeemers), kMostDatumBytes);
    if (!habits_.scriptsWork) return;
    // Many redeemers share one transaction's budget.
    const u64 mostMemory = world_.network.genesis.alonzoParams.values.maxTxExUnits.memory;
    u32& rounds = order.rounds.emplace(draw(random_, kRounds));
    while (order.inputs.size() * contracts_[number].budgetFor(rounds).memory > mostMemory) --rounds;
  }

  void describe(Order& order) {
    order.metadata = drawMetadata(random_, draw(random_, kMetadataBytes), habits_.hashesInMetadata);
    if (!reserve(order.metadata.size())) order.metadata.clear();
  }

  void mint(Order& order) {
    const u32 count = draw(random_, kMintedTokens);
    const bool enough = u64{tokens_} * 1000 > (world_.teller.utxos() - firstUtxos_) * habits_.tokens;
    if (enough || !reserve(2 * count * kMostTokenBytes)) return;
    const u32 policy = drawRank(random_, habits_.policyOctaves);
    while (order.mint.size() < count) order.mint.push_back({policy, tokens_++});
  }

  /// Only the newest accounts withdraw and leave. They have no rewards yet, and so no ledger is needed to know how
  /// much.
  void stake(Order& order) {
    if (chance(random_, kRegister)) {
      accounts_.push_back(addStakeKeys());
      return world_.registerAccount(order, accounts_.back());
    }
    if (accounts_.empty()) return;
    const size_t newest = std::min(accounts_.size(), static_cast<size_t>(world_.network.genesis.securityParam));
    const auto young = accounts_.end() - 1 - static_cast<ptrdiff_t>(random_.below(newest));
    if (chance(random_, kWithdraw)) {
      order.withdrawsFrom = *young;
    } else if (chance(random_, kRedelegate)) {
      world_.delegate(order, accounts_[random_.indexBelow(accounts_.size())]);
    } else if (chance(random_, kLeave)) {
      world_.deregister(order, *young);
      accounts_.erase(young);
    }
  }

  /// The change comes last, and takes the tokens that are left.
  void pay(Order& order, u32 count) {
    std::vector<Token> tokens = order.mint;
    for (const Coin& input : order.inputs) tokens.insert(tokens.end(), input.tokens.begin(), input.tokens.end());
    std::ranges::sort(tokens);
    const auto give = [&](const Owner& owner, size_t wanted) {
      const auto first = tokens.end() - static_cast<ptrdiff_t>(std::min(wanted, tokens.size()));
      order.outputs.push_back(
          {.owner = owner, .tokens = {first, tokens.end()}, .datum = owner.contract ? datums_++ : 0});
      tokens.erase(first, tokens.end());
    };
    for (; count > 0 && reserve(kOutputBytes + kMostDatumBytes); --count) {
      const Owner owner = payee(order);
      if (!owner.contract) room_ += kMostDatumBytes;
      give(owner, count == 1 ? kMostTokensInOutput : draw(random_, kOutputTokens));
    }
    while (!tokens.empty() || order.outputs.empty()) give(newcomer(), kMostTokensInOutput);
  }

  Owner payee(const Order& order) {
    switch (draw(random_, habits_.payees)) {
      case kContract: return {.contract = &contracts_[drawRank(random_, kContractOctaves)]};
      case kSameAgain:
        if (!order.outputs.empty() && !order.outputs.back().owner.contract) return order.outputs.back().owner;
        [[fallthrough]];
      case kChange:
        if (!order.inputs.empty() && !order.inputs.back().owner.contract) return order.inputs.back().owner;
        [[fallthrough]];
      case kBusy: return owners_[drawRank(random_, kBusyOctaves)];
      case kGatherer: return gatherer();
      case kRecent: return recentOwner();
      case kAnyKnown: return knownOwner();
      default: return newcomer();
    }
  }

  Owner gatherer() { return owners_[random_.indexBelow(kGatherers)]; }
  Owner recentOwner() { return owners_[owners_.size() - 1 - drawRank(random_, kBusyOctaves)]; }
  Owner knownOwner() { return owners_[random_.indexBelow(owners_.size())]; }

  Owner newcomer() {
    const KeyNumber account = chance(random_, kUnstaked) ? kNoKey : stakeKeys_[random_.indexBelow(stakeKeys_.size())];
    return owners_.emplace_back(Owner{world_.keys.fresh(), account});
  }

  /// Returns the first of them.
  KeyNumber addStakeKeys() {
    const KeyNumber first = world_.keys.fresh(kStakeKeysPerAccount);
    for (KeyNumber key = first; key < first + kStakeKeysPerAccount; ++key) stakeKeys_.push_back(key);
    return first;
  }

  void keep(Order& order) {
    for (auto& [owner, transactions] : busy_) {
      const auto owns = [&](std::span<const Coin> coins) {
        return std::ranges::count(coins, owner, &Coin::owner) != 0;
      };
      if (owns(order.inputs) || owns(order.outputs)) ++transactions;
    }
    for (Coin& coin : order.outputs) {
      const Contract* contract = coin.owner.contract;
      (contract ? locked_[static_cast<size_t>(contract - contracts_.data())] : purse_).add(std::move(coin));
    }
  }

  World& world_;
  const Habits& habits_;
  Random& random_;
  Purse purse_;
  /// The coins of each contract.
  std::vector<Purse> locked_;
  std::vector<Contract> contracts_;
  std::deque<Owner> owners_;
  std::vector<KeyNumber> stakeKeys_;
  /// Those that are registered, oldest first.
  std::vector<KeyNumber> accounts_;
  std::array<Busy, 2> busy_;

  u64 firstUtxos_ = 0;
  u64 transactions_ = 0;
  u32 tokens_ = 0;
  u32 datums_ = 0;
  /// Bytes that blocks have yet to take.
  i64 owed_ = 0;
  /// Bytes that the transaction being made may still take.
  size_t room_ = 0;
};

}  // namespace

Json forgeTraffic(World& world, Traffic traffic, u64 rawSize) {
  TrafficChain chain(world, traffic == Traffic::Lifelike ? kLifelike : kPlain);
  const auto growTo = [&](u64 size) {
    do chain.fillBlock();
    while (world.producer.rawSize() < size);
    return world.milestone();
  };
  Json facts = Json::object({{"tenth", growTo(rawSize / 10)}});
  facts.add("end", growTo(rawSize));
  world.producer.beginTail();
  facts.add("busy", chain.busyAddresses());
  facts.add("middling", chain.middlingAddresses());
  facts.add("addresses", chain.sampleAddresses());
  return facts;
}

}  // namespace perdix::forge::bulk
