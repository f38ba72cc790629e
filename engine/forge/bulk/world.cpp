#include "forge/bulk/world.hpp"

#include "chain/address.hpp"
#include "crypto/hash.hpp"
#include "forge/bulk/draw.hpp"

namespace perdix::forge::bulk {
namespace {

/// A pool's owner keeps one, so that the pool always has stake. The rest fill the faucet.
constexpr u64 kGenesisOutputsPerPool = 4;
/// Of inputs or certificates in a transaction, with a witness each.
constexpr size_t kSignersAtOnce = 30;

enum CertificateNumber : u8 {
  kDelegateStake = 2,
  kRegisterPool = 3,
  kDeregister = 8,
  kRegisterAndDelegateBoth = 13,
  kRegisterDRep = 16,
};

Plan planOf(std::string seed, const Sizes& sizes) {
  constexpr size_t kCostParameters = 350;
  return {.seed = std::move(seed),
          .pools = sizes.pools,
          .accounts = sizes.pools,
          .genesisOutputs = kGenesisOutputsPerPool * sizes.pools,
          .securityParam = sizes.securityParam,
          .activeSlotCoefficient = {1, 1},
          .txsPerBlock = 0,
          .costModels = {{{}, {}, sizes.costModel.empty() ? std::vector<i64>(kCostParameters, 1) : sizes.costModel}}};
}

Bytes credentialOf(const KeyHash& key) { return cbor::Writer().array(2).uint(0).bytes(key).take(); }

/// Opens a certificate about a key's credential, with so many fields after that.
cbor::Writer certificateOn(CertificateNumber kind, const KeyHash& key, size_t fields) {
  cbor::Writer out;
  out.array(2 + fields).uint(kind).raw(credentialOf(key));
  return out;
}

void certify(Order& order, cbor::Writer& certificate, KeyNumber signer, i64 deposit) {
  order.certificates.push_back(certificate.take());
  order.signers.push_back(signer);
  order.deposits += deposit;
}

}  // namespace

World::World(std::string seed, const Sizes& sizes, const std::filesystem::path& folder)
    : network(planOf(std::move(seed), sizes)),
      random(deriveSeed(network.plan, "bulk traffic")),
      keys(deriveSeed(network.plan, "bulk keys")),
      teller(network, keys),
      producer(network, folder),
      firstDRep_(keys.fresh(static_cast<size_t>(sizes.dreps))),
      dreps_(static_cast<size_t>(sizes.dreps)),
      accounts_(sizes.pools) {
  fillFaucet();
  registerIdlePools();
  registerDReps();
}

void World::registerAccount(Order& order, KeyNumber account) {
  const Lovelace deposit = network.genesis.shelleyParams.keyDeposit;
  const KeyHash& drep = keys.hash(firstDRep_ + static_cast<KeyNumber>(random.below(dreps_)));
  cbor::Writer out = certificateOn(kRegisterAndDelegateBoth, keys.hash(account), 3);
  certify(order, out.bytes(nextPool()).raw(credentialOf(drep)).uint(deposit), account,
          static_cast<i64>(deposit.number()));
  ++accounts_;
}

void World::delegate(Order& order, KeyNumber account) {
  certify(order, certificateOn(kDelegateStake, keys.hash(account), 1).bytes(nextPool()), account, 0);
}

void World::deregister(Order& order, KeyNumber account) {
  const Lovelace refund = network.genesis.shelleyParams.keyDeposit;
  certify(order, certificateOn(kDeregister, keys.hash(account), 1).uint(refund), account,
          -static_cast<i64>(refund.number()));
  --accounts_;
}

Json World::milestone() const {
  return Json::object({{"slot", producer.tip().slot},
                       {"hash", toHex(producer.tip().hash)},
                       {"blocks", producer.slot()},
                       {"transactions", producer.transactions()},
                       {"rawSize", producer.rawSize()},
                       {"utxos", teller.utxos()},
                       {"utxoLovelace", toText(teller.utxoLovelace())},
                       {"accounts", accounts_}});
}

void World::fillFaucet() {
  std::vector<size_t> outputs;
  for (auto number = static_cast<size_t>(network.plan.pools); number < network.plan.genesisOutputs; ++number) {
    outputs.push_back(number);
    if (outputs.size() == kSignersAtOnce) producer.add(teller.fillFaucet(std::exchange(outputs, {})));
  }
  if (!outputs.empty()) producer.add(teller.fillFaucet(outputs));
}

void World::registerIdlePools() {
  constexpr u64 kRatioTag = 30;
  const auto deposit = static_cast<i64>(network.genesis.shelleyParams.poolDeposit.number());
  for (u64 pool = 0; pool < 2 * network.plan.pools; ++pool) {
    // One key is its operator, its owner and its reward account.
    const KeyNumber key = keys.fresh();
    const KeyHash& hash = keys.hash(key);
    cbor::Writer out;
    out.array(10).uint(kRegisterPool).bytes(hash).bytes(crypto::blake2b256(hash)).uint(0).uint(kPoolCost);
    out.tag(kRatioTag).array(2).uint(kPoolMargin.numerator).uint(kPoolMargin.denominator);
    out.bytes(toBytes(teller.rewardAccountOf(key))).array(1).bytes(hash).array(0).null();
    Order order;
    certify(order, out, key, deposit);
    submit(order);
  }
}

void World::registerDReps() {
  const Lovelace deposit = network.genesis.conwayParams.values.drepDeposit;
  for (size_t done = 0; done < dreps_;) {
    Order order;
    for (; done < dreps_ && order.signers.size() < kSignersAtOnce; ++done) {
      const KeyNumber drep = firstDRep_ + static_cast<KeyNumber>(done);
      certify(order, certificateOn(kRegisterDRep, keys.hash(drep), 2).uint(deposit).null(), drep,
              static_cast<i64>(deposit.number()));
    }
    submit(order);
  }
}

const PoolId& World::nextPool() {
  return network.keys.pools[poolOfTurn(delegations_++, static_cast<size_t>(network.plan.pools))].cold.hash;
}

}  // namespace perdix::forge::bulk
