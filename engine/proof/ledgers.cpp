// The reading of whole ledgers, with which every proof ends.
#include "proof/proof.hpp"
#include "snapshot/stored_ledger.hpp"

namespace perdix::proof {

bool Proof::read(const store::Tables& ledger, const Genesis& genesis, snapshot::LedgerSink& sink) const {
  const snapshot::StoredLedger source(ledger, genesis, scheduler_);
  snapshot::SliceReader reader(source);
  for (bool more = true; more;) {
    if (progress_.interrupted) return false;
    scheduler_.run(Work::Sequential, [&] { more = reader.readNext(sink); });
  }
  sink.finish();
  return true;
}

std::optional<Hash32> Proof::digestOf(const store::Tables& ledger, const Genesis& genesis) const {
  snapshot::Digester digester;
  return read(ledger, genesis, digester) ? std::optional(digester.digest().whole) : std::nullopt;
}

std::optional<Proof::Differences> Proof::compare(const store::Tables& claimed, const store::Tables& actual,
                                                 const Genesis& genesis) const {
  const snapshot::StoredLedger actualLedger(actual, genesis, scheduler_);
  snapshot::Comparison comparison(actualLedger);
  return read(claimed, genesis, comparison) ? std::optional(comparison.differences()) : std::nullopt;
}

}  // namespace perdix::proof
