// The scripts that were met lately, with all that has been worked out from their bytes. A few scripts make most of a
// chain's calls. The cache is only in memory, and all threads share it.
#pragma once

#include <mutex>

#include "chain/output.hpp"
#include "plutus/code.hpp"

namespace perdix::plutus {

struct DecodedScript {
  std::unique_ptr<const Program> program;  ///< Null if the bytes do not decode.
  bool hasTrailingBytes = false;
};

/// Each result is worked out when it is first asked for. Thread-safe.
class CachedScript {
 public:
  /// The entry that has exactly these bytes, which is made if there is none.
  static std::shared_ptr<CachedScript> of(ByteView serialised);

  CachedScript(ByteView serialised, u64 key) : serialised_(copyOf(serialised)), key_(key) {}

  ByteView serialised() const { return serialised_; }
  chain::ScriptHash hash(chain::ScriptLanguage language);
  const DecodedScript& decoded();
  /// For a script that has been decoded. The code borrows from this entry.
  std::shared_ptr<const Code> code(const StepPrices& prices);

 private:
  void reportSize() const;

  const Bytes serialised_;
  const u64 key_;
  std::mutex mutex_;
  std::optional<std::pair<chain::ScriptLanguage, chain::ScriptHash>> hash_;
  std::optional<DecodedScript> decoded_;
  std::shared_ptr<const Code> code_;  ///< For the prices that were last asked for.
};

}  // namespace perdix::plutus
