#include "snapshot/checks.hpp"

#include "chain/address.hpp"
#include "crypto/hash.hpp"
#include "snapshot/decode_row.hpp"

namespace perdix::snapshot {
namespace {

/// The deposits of a network's first DReps come from nowhere, in the node too.
u128 supplyOf(const Genesis& genesis) {
  u128 supply{genesis.maxSupply};
  const auto conway = genesis.forcedForks.find(Era::Conway);
  if (conway == genesis.forcedForks.end() || conway->second != 0) return supply;
  for (const auto& [credential, drep] : genesis.initialDReps) supply += drep.deposit;
  return supply;
}

void checkProtocol(const ProtocolParams& params) {
  if (params.version.major <= kLatestProtocol) return;
  throw Error(Fault::Unsupported,
              format("The snapshot is of protocol {}, and this version knows them up to {}: update the app.",
                     params.version.major, kLatestProtocol));
}

void checkLimits(const TipRow& tip, const TipLimits& limits) {
  // A clock that is only a little slow soon reaches the block.
  constexpr UnixTime kClockError = 10 * 60 * 1000;
  const Slot slot = tip.block.slot;
  if (limits.now && tip.calendar.timeOf(slot) > i128{*limits.now} + kClockError) {
    throw Error(Fault::Input, format("The snapshot is of slot {}, which has not begun by this device's clock. Either "
                                     "the clock is wrong, or the snapshot is false.",
                                     slot));
  }
  if (limits.toSlot && slot > *limits.toSlot) {
    throw Error(Fault::Input, format("A store cannot begin at the snapshot's slot {} and stop at slot {}. Give a later "
                                     "slot, or start from genesis.",
                                     slot, *limits.toSlot));
  }
}

}  // namespace

void Checks::Fingerprint::add(const Credential& credential, Lovelace amount) {
  sums_[credential.isScript() ? 0 : 1] += u128{amount} * ledger::SecretHasher()(credential.hash);
}

void Checks::Fingerprint::add(const Pointer& pointer, Lovelace amount) {
  add(Credential{.hash = crypto::blake2b224(KeyBytes(pointer).view())}, amount);
}

void Checks::take(Part part, ByteView key, ByteView value) {
  u128& total = totals_[indexOf(part)];
  withRowType(part, [&]<class Key, class Value>(RowOf<Key, Value>) {
    const auto [name, row] = decodeRowAs<Key, Value>(part, key, value);
    if constexpr (std::same_as<Value, TipRow>) {
      checkTip(row);
      checkLimits(row, limits_);
      era_ = row.era;
    } else if constexpr (std::same_as<Value, ProtocolParams>) {
      checkProtocol(row);
    } else if constexpr (std::same_as<Value, ledger::Pots>) {
      total = u128{row.reserves} + row.treasury + row.fees + row.deposits + row.donations;
    } else if constexpr (std::same_as<Value, AccountRow>) {
      total += row.rewards;
    } else if constexpr (std::same_as<Value, Output>) {
      total += row.lovelace;
      countOutput(name, row);
    } else if constexpr (std::same_as<Key, Pointer>) {
      pointerStake_.add(name, row);
    } else if constexpr (std::same_as<Key, Credential> && std::same_as<Value, Lovelace>) {
      total += row;
      if (part == Part::Stake) stake_.add(name, row);
    } else if constexpr (requires { row.stake; }) {
      total += row.stake;
    }
    if constexpr (requires { row.params.id; }) {
      if (row.params.id != name) throwMalformedRow(part, key);
    }
  });
}

void Checks::checkTip(const TipRow& tip) const {
  if (tip.identity != genesis_.identity || tip.networkMagic != genesis_.networkMagic) {
    const std::string how = tip.networkMagic == genesis_.networkMagic ? "it has the same magic, but other genesis files"
                                                                      : format("its magic is {}", tip.networkMagic);
    throw Error(Fault::Input, format("The snapshot is of another network than this one ({}, magic {}): {}.",
                                     genesis_.name, genesis_.networkMagic, how));
  }
  genesis_.expectEra(tip.era);
  Calendar calendar = genesis_.calendar;
  calendar.shelleyStart = tip.calendar.shelleyStart;
  const bool startFits =
      calendar.shelleyStart ? !isByron(tip.era) && *calendar.shelleyStart <= tip.epoch : isByron(tip.era);
  if (!startFits || codec::encode(calendar) != codec::encode(tip.calendar) ||
      calendar.epochOf(tip.block.slot) != tip.epoch) {
    throw FormatError(format("The snapshot does not fit this network's calendar: it puts slot {} in epoch {} of {}.",
                             tip.block.slot, tip.epoch, tip.era));
  }
}

void Checks::countOutput(const OutRef& ref, const Output& output) {
  const Address address = Address::parse(output.address);
  if (address.stake) stakeInOutputs_.add(*address.stake, output.lovelace);
  if (address.pointer) pointerStakeInOutputs_.add(*address.pointer, output.lovelace);
  // No transaction can pay another network's address, but a genesis file can.
  if (!address.byron && address.network != genesis_.network && ++foreignOutputs_ > genesis_.initialFunds.size()) {
    throw Error(Fault::Input,
                format("The snapshot is of another network than this one ({}): output {} has an address of {}.",
                       genesis_.name, ref, address.network == 1 ? "mainnet" : "a test network"));
  }
}

void Checks::end() {
  checkSupply();
  if (stake_ != stakeInOutputs_ || (has(era_, feature::kPointerStake) && pointerStake_ != pointerStakeInOutputs_))
    throw FormatError("The snapshot contradicts itself: its stake does not agree with its outputs.");
}

void Checks::checkSupply() const {
  const u128 supply = supplyOf(genesis_);
  const u128 held = totals_[indexOf(Part::Pots)] + totals_[indexOf(Part::Accounts)] + totals_[indexOf(Part::Outputs)];
  // Byron has no pots, and burns its fees.
  if (isByron(era_) ? held > supply : held != supply) {
    throw FormatError(format(
        "The snapshot's outputs, rewards and pots hold {} lovelace, but this network's supply is {}.", held, supply));
  }
  // The ledger's arithmetic relies on this.
  for (size_t index = 0; index < kParts; ++index) {
    if (totals_[index] <= supply) continue;
    throw FormatError(format("The snapshot has {} lovelace in its {}, which is more than the supply.", totals_[index],
                             static_cast<Part>(index)));
  }
}

}  // namespace perdix::snapshot
