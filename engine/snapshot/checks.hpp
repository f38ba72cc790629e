// What can be checked of a ledger without its chain, in constant memory: that every row is well formed, that it is this
// network's, that it holds the whole supply, and that its stake agrees with its outputs. A ledger that passes can
// still be false, for example in who holds the ada.
#pragma once

#include "snapshot/rows.hpp"

namespace perdix::snapshot {

/// How late a snapshot's block may be.
struct TipLimits {
  /// No chain reaches a slot that has not begun, so no proof could ever judge a snapshot that claims one.
  std::optional<UnixTime> now;
  /// The last slot that the user wants in the store.
  std::optional<Slot> toSlot;
};

/// Throws an `Error` that names the cause as soon as it is known. It is a `FormatError`, except for another network, a
/// newer protocol or a late tip. In a `Tee` it goes first, so that other sinks take only rows that it has passed.
class Checks final : public LedgerSink {
 public:
  explicit Checks(const Genesis& genesis, const TipLimits& limits = {}) : genesis_(genesis), limits_(limits) {}

 private:
  /// Stands for a table of amounts by key: the sum of each amount times a secret hash of its key. Two tables that
  /// differ have the same sum only by a chance of about 2^-32.
  class Fingerprint {
   public:
    void add(const Credential& credential, Lovelace amount);
    void add(const Pointer& pointer, Lovelace amount);
    bool operator==(const Fingerprint&) const = default;

   private:
    /// By the kind of credential.
    std::array<u128, 2> sums_{};
  };

  void take(Part part, ByteView key, ByteView value) override;
  void end() override;
  void checkTip(const TipRow& tip) const;
  void countOutput(const OutRef& ref, const Output& output);
  void checkSupply() const;

  const Genesis& genesis_;
  TipLimits limits_;
  Era era_ = Era::Byron;
  /// The ada that each part holds or counts.
  std::array<u128, kParts> totals_{};
  u64 foreignOutputs_ = 0;
  Fingerprint stake_, stakeInOutputs_;
  Fingerprint pointerStake_, pointerStakeInOutputs_;
};

}  // namespace perdix::snapshot
