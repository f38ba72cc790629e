#include "forge/bulk/teller.hpp"

#include "base/error.hpp"
#include "chain/address.hpp"
#include "crypto/hash.hpp"
#include "forge/bulk/contents.hpp"

namespace perdix::forge::bulk {
namespace {

using cbor::Writer;

constexpr u64 kEmbeddedCbor = 24;
/// These three are above what the genesis files ask.
constexpr Lovelace kIdleRedeemerFee{1000};
constexpr Lovelace kReferenceByteFee{15};
constexpr Lovelace kOutputByteAda{4310};

/// A CBOR map whose size is known only when it is done.
class Fields {
 public:
  Writer& add(u8 key) {
    ++count_;
    return entries_.uint(key);
  }
  Bytes take() const { return Writer().map(count_).raw(entries_.view()).take(); }

 private:
  Writer entries_;
  size_t count_ = 0;
};

namespace body {
enum : u8 {
  kInputs = 0,
  kOutputs = 1,
  kFee = 2,
  kValidUntil = 3,
  kCertificates = 4,
  kWithdrawals = 5,
  kMetadataHash = 7,
  kMint = 9,
  kScriptDataHash = 11,
  kCollateral = 13,
  kReferenceInputs = 18,
};
}  // namespace body

namespace witness {
enum : u8 { kKeys = 0, kNativeScripts = 1, kDatums = 4, kRedeemers = 5, kPlutusV3 = 7 };
}  // namespace witness

void writeRef(Writer& out, const OutRef& ref) { out.array(2).bytes(ref.tx).uint(ref.index); }

const Contract* contractOf(const Order& order) {
  const auto locked = std::ranges::find_if(order.inputs, [](const Coin& coin) { return coin.owner.contract; });
  return locked == order.inputs.end() ? nullptr : locked->owner.contract;
}

/// Of all the order's redeemers.
ExUnits budgetOf(const Order& order) {
  const Contract* contract = contractOf(order);
  if (!contract) return {};
  const auto redeemers = static_cast<u64>(std::ranges::count(order.inputs, Owner{.contract = contract}, &Coin::owner));
  const ExUnits each = contract->budgetFor(order.rounds.value_or(0));
  return {redeemers * each.memory, redeemers * each.steps};
}

/// A little above the genesis files' prices.
Lovelace feeFor(const ExUnits& budget) { return Lovelace{budget.memory / 17 + budget.steps / 13'000}; }

Lovelace totalOf(std::span<const Coin> coins) {
  Lovelace total;
  for (const Coin& coin : coins) total += coin.lovelace;
  return total;
}

size_t mostBytesOf(const Coin& output) {
  constexpr size_t kBare = 80;
  return kBare + output.tokens.size() * kMostTokenBytes + (output.owner.contract ? kMostDatumBytes : 0);
}

}  // namespace

/// The fields of the witness set that the body's script data hash covers. Empty where absent.
struct Teller::ScriptWitnesses {
  const Contract* contract = nullptr;
  Bytes redeemers;
  Bytes datums;
};

Teller::Teller(const Network& network, KeyTable& keys)
    : network_(network), keys_(keys), firstPolicyKey_(keys.fresh(1U << kPolicyOctaves)), faucet_{{keys.fresh()}} {
  for (u32 policy = 0; policy < 1U << kPolicyOctaves; ++policy) {
    policies_.push_back(Script{ScriptLanguage::Native, policyScript(policy)}.hash());
  }
  constexpr u8 kPlutusV3 = 2;
  Writer views;
  views.map(1).uint(kPlutusV3).array(network.plan.costModels[kPlutusV3].size());
  for (const i64 cost : network.plan.costModels[kPlutusV3]) views.integer(cost);
  languageViews_ = views.take();
  for (const GenesisOutput& fund : network.genesis.initialFunds) {
    utxoLovelace_ += decodeStoredOutput(fund.output).lovelace;
    ++utxos_;
  }
}

SignedTx Teller::sign(Order& order, Lovelace extra) {
  const auto [fee, toppedUp] = balance(order, extra);
  std::ranges::sort(order.inputs, {}, &Coin::ref);
  const ScriptWitnesses scripts = scriptWitnesses(order);
  SignedTx tx{.body = encodeBody(order, fee, scripts), .metadata = order.metadata, .budget = budgetOf(order)};
  const TxId id = crypto::blake2b256(tx.body);
  tx.witnesses = encodeWitnesses(order, id, scripts);

  for (size_t index = 0; index < order.outputs.size(); ++index)
    order.outputs[index].ref = {id, static_cast<u16>(index)};
  utxos_ += u64{order.outputs.size()} - u64{order.inputs.size()};
  utxoLovelace_ += totalOf(order.outputs) - totalOf(order.inputs);
  if (toppedUp) {
    faucet_ = order.outputs.back();
    order.outputs.pop_back();
  }
  return tx;
}

SignedTx Teller::fillFaucet(std::span<const size_t> genesisOutputs) {
  const Lovelace each = decodeStoredOutput(network_.genesis.initialFunds.front().output).lovelace;
  Order order{.outputs = {{faucet_.owner}}};
  if (faucet_.lovelace != 0) order.inputs.push_back(faucet_);
  for (const size_t number : genesisOutputs) {
    order.inputs.push_back({.lovelace = each, .ref = {crypto::blake2b256(network_.keys.baseAddress(number)), 0}});
    order.genesisSigners.push_back(&network_.keys.payments[number]);
  }
  SignedTx tx = sign(order);
  faucet_ = order.outputs.front();
  return tx;
}

Bytes Teller::addressOf(const Owner& owner) const {
  // The first byte (CIP-19), on a test network.
  constexpr u8 kBase = 0x00, kEnterprise = 0x60, kScript = 0x70;
  Bytes address{owner.contract ? kScript : owner.account == kNoKey ? kEnterprise : kBase};
  append(address, owner.contract ? owner.contract->hash : keys_.hash(owner.key));
  if (owner.account != kNoKey) append(address, keys_.hash(owner.account));
  return address;
}

Bytes Teller::policyScript(u32 policy) const {
  return Writer().array(2).uint(0).bytes(keys_.hash(firstPolicyKey_ + policy)).take();
}

Bytes Teller::encodeTokens(std::span<const Token> tokens) const {
  Writer entries;
  size_t policies = 0;
  for (; !tokens.empty(); ++policies) {
    const u32 policy = tokens.front().policy;
    const auto count =
        static_cast<size_t>(std::ranges::upper_bound(tokens, policy, {}, &Token::policy) - tokens.begin());
    entries.bytes(policies_[policy]).map(count);
    for (const Token token : tokens.first(count)) entries.bytes(asBytes(nameOf(token))).uint(quantityOf(token));
    tokens = tokens.subspan(count);
  }
  return Writer().map(policies).raw(entries.view()).take();
}

void Teller::writeOutput(Writer& out, const Coin& coin, ByteView referenceScript) const {
  const auto writeValue = [&] {
    coin.tokens.empty() ? out.uint(coin.lovelace) : out.array(2).uint(coin.lovelace).raw(encodeTokens(coin.tokens));
  };
  const bool locked = coin.owner.contract != nullptr;
  if (referenceScript.empty() && !(locked && isInline(coin.datum))) {
    out.array(locked ? 3 : 2).bytes(addressOf(coin.owner));
    writeValue();
    if (locked) out.bytes(crypto::blake2b256(datumOf(coin.datum)));
    return;
  }
  out.map(3).uint(0).bytes(addressOf(coin.owner)).uint(1);
  writeValue();
  if (locked) {
    out.uint(2).array(2).uint(1).tag(kEmbeddedCbor).bytes(datumOf(coin.datum));
  } else {
    const auto language = static_cast<u8>(ScriptLanguage::PlutusV3);
    out.uint(3).tag(kEmbeddedCbor).bytes(Writer().array(2).uint(language).bytes(referenceScript).view());
  }
}

std::pair<Lovelace, bool> Teller::balance(Order& order, Lovelace extra) const {
  constexpr u64 kEntryBytes = 160;
  const ProtocolParams& params = network_.genesis.shelleyParams;
  // As if it were as large as can be, which saves encoding it twice.
  Lovelace fee = params.minFeeB + params.minFeeA * params.maxTxSize;
  if (const Contract* contract = contractOf(order)) {
    fee += kReferenceByteFee * contract->script.size();
    fee += order.rounds ? feeFor(budgetOf(order)) : kIdleRedeemerFee * order.inputs.size();
  }
  for (Coin& output : order.outputs) {
    const Lovelace least = kOutputByteAda * (kEntryBytes + mostBytesOf(output) + order.referenceScript.size());
    output.lovelace = std::max(output.lovelace, least);
  }

  i64 spare = static_cast<i64>((totalOf(order.inputs) - totalOf(order.outputs) - fee).number()) - order.deposits;
  const Lovelace shortfall = spare < 0 ? Lovelace{-spare} + extra : Lovelace{};
  spare += static_cast<i64>(shortfall.number());
  if (!order.outputs.empty()) {
    const auto count = static_cast<i64>(order.outputs.size());
    for (Coin& output : order.outputs) output.lovelace += Lovelace{spare / count};
    spare %= count;
  }
  if (shortfall != 0) {
    if (shortfall + kAda > faucet_.lovelace) throw Error(Fault::Input, "The faucet has run dry.");
    order.inputs.push_back(faucet_);
    order.outputs.push_back({faucet_.owner, faucet_.lovelace - shortfall});
  }
  return {fee + Lovelace{spare}, shortfall != 0};
}

Teller::ScriptWitnesses Teller::scriptWitnesses(const Order& order) const {
  ScriptWitnesses scripts{contractOf(order)};
  if (!scripts.contract) return scripts;
  const ExUnits budget = scripts.contract->budgetFor(order.rounds.value_or(0));
  Writer redeemers, datums;
  size_t redeemerCount = 0, datumCount = 0;
  for (size_t index = 0; index < order.inputs.size(); ++index) {
    const Coin& input = order.inputs[index];
    if (!input.owner.contract) continue;
    redeemers.array(2).uint(static_cast<u8>(Purpose::Spend)).uint(index);
    redeemers.array(2).uint(order.rounds.value_or(input.datum)).array(2).uint(budget.memory).uint(budget.steps);
    ++redeemerCount;
    if (isInline(input.datum)) continue;
    datums.raw(datumOf(input.datum));
    ++datumCount;
  }
  scripts.redeemers = Writer().map(redeemerCount).raw(redeemers.view()).take();
  if (datumCount != 0) scripts.datums = Writer().array(datumCount).raw(datums.view()).take();
  return scripts;
}

Bytes Teller::encodeBody(const Order& order, Lovelace fee, const ScriptWitnesses& scripts) const {
  Fields fields;
  Writer& inputs = fields.add(body::kInputs).array(order.inputs.size());
  for (const Coin& input : order.inputs) writeRef(inputs, input.ref);
  Writer& outputs = fields.add(body::kOutputs).array(order.outputs.size());
  ByteView referenceScript = order.referenceScript;
  for (const Coin& output : order.outputs) writeOutput(outputs, output, std::exchange(referenceScript, {}));
  fields.add(body::kFee).uint(fee);
  if (order.validUntil) fields.add(body::kValidUntil).uint(*order.validUntil);
  if (!order.certificates.empty()) {
    Writer& certificates = fields.add(body::kCertificates).array(order.certificates.size());
    for (const Bytes& certificate : order.certificates) certificates.raw(certificate);
  }
  if (order.withdrawsFrom != kNoKey) {
    fields.add(body::kWithdrawals).map(1).bytes(toBytes(rewardAccountOf(order.withdrawsFrom))).uint(0);
  }
  if (!order.metadata.empty()) fields.add(body::kMetadataHash).bytes(crypto::blake2b256(order.metadata));
  if (!order.mint.empty()) fields.add(body::kMint).raw(encodeTokens(order.mint));
  if (scripts.contract) {
    fields.add(body::kScriptDataHash).bytes(crypto::blake2b256({scripts.redeemers, scripts.datums, languageViews_}));
    writeRef(fields.add(body::kCollateral).array(1), scripts.contract->collateral.ref);
    if (order.byReference) writeRef(fields.add(body::kReferenceInputs).array(1), scripts.contract->reference);
  }
  return fields.take();
}

Bytes Teller::encodeWitnesses(const Order& order, const TxId& id, const ScriptWitnesses& scripts) {
  std::vector<KeyNumber> signers = order.signers;
  for (const Coin& input : order.inputs) signers.push_back(input.owner.key);
  if (scripts.contract) signers.push_back(scripts.contract->collateral.owner.key);
  std::set<u32> policies;
  for (const Token token : order.mint) policies.insert(token.policy);
  for (const u32 policy : policies) signers.push_back(firstPolicyKey_ + policy);
  signers.push_back(order.withdrawsFrom);
  std::erase(signers, kNoKey);
  std::ranges::sort(signers);
  signers.erase(std::unique(signers.begin(), signers.end()), signers.end());

  Fields fields;
  Writer& keys = fields.add(witness::kKeys).array(signers.size() + order.genesisSigners.size());
  const auto write = [&keys](const KeyWitness& made) { keys.array(2).bytes(made.key).bytes(made.signature); };
  for (const KeyNumber key : signers) write(keys_.witness(key, id));
  for (const Key* key : order.genesisSigners) write({key->secret.publicKey(), key->secret.sign(id)});
  if (!policies.empty()) {
    Writer& native = fields.add(witness::kNativeScripts).array(policies.size());
    for (const u32 policy : policies) native.raw(policyScript(policy));
  }
  if (!scripts.datums.empty()) fields.add(witness::kDatums).raw(scripts.datums);
  if (scripts.contract) fields.add(witness::kRedeemers).raw(scripts.redeemers);
  if (scripts.contract && !order.byReference) fields.add(witness::kPlutusV3).array(1).bytes(scripts.contract->script);
  return fields.take();
}

}  // namespace perdix::forge::bulk
