// The methods that save the committed ledger as a snapshot file, and that tell what such a file is of.
#include "api/methods.hpp"
#include "snapshot/checks.hpp"
#include "snapshot/decode_row.hpp"

namespace perdix::api {
namespace {

/// A piece ends with the slice that takes it to this size.
constexpr size_t kSnapshotPieceSize = 1 << 20;

/// The newest state that is k blocks deep. A chain that has none yet gives the deepest that it has.
store::Tables settledTables(chainstate::ChainStore& store) {
  const auto chain = store.replica().committed();
  const chainstate::RestorePoint* settled = nullptr;
  for (const chainstate::RestorePoint& point : chain->restorePoints) {
    const u64 depth = chain->summary.position.blocks - point.state.position.blocks;
    if (point.state.position.tip && (!settled || depth >= store.genesis().securityParam)) settled = &point;
  }
  return settled ? store.replica().database().open(settled->tables) : chain->tables;
}

std::unique_ptr<SnapshotExport> exportFor(const Call& call) {
  Context& context = call.context;
  if (const Json* cursor = call.params.find("cursor")) {
    if (auto paused = context.snapshotExport.take(cursor->string())) return paused;
    throw Error(Fault::Input, "The snapshot was interrupted, by another snapshot or by a restart. Save it again.");
  }
  chainstate::ChainStore& store = context.store.chain();
  store.expectNotSetBack();
  if (context.store.states().proof()) {
    throw Error(Fault::Input,
                "This store is provisional: its ledger rests on a snapshot that is not proven yet, so it cannot vouch "
                "for another. Sync until the proof has ended, and then save the snapshot.");
  }
  const store::Tables tables = call.params.find("settled") ? settledTables(store) : store.replica().committed()->tables;
  return std::make_unique<SnapshotExport>(tables, store.genesis(), context.scheduler);
}

Json snapshotPiece(Call& call) {
  std::unique_ptr<SnapshotExport> job = exportFor(call);
  bool more = true;
  while (more && job->writer.ready() < kSnapshotPieceSize) more = job->reader.readNext(job->writer);
  if (!more) job->writer.finish();
  call.output = job->writer.takeReady();
  ++job->pieces;

  Json piece = describePoint(job->ledger.tip());
  if (more) {
    piece.add("next", job->cursor());
    call.context.snapshotExport.keep(std::move(job));
  } else {
    piece.add("digest", toHex(job->writer.digest().whole));
  }
  return piece;
}

Json abandonSnapshot(Call& call) {
  call.context.snapshotExport.take(call.params["cursor"].string());
  return Json::object();
}

Json describeSnapshot(Call& call) {
  const Hash32 digest = snapshot::FileReader::statedDigest(call.input, call.input);
  const chain::Genesis genesis = chain::parseGenesis(networkFiles(call.params));
  snapshot::Checks checks(genesis);
  snapshot::RowsInMemory rows;
  snapshot::Tee both({&checks, &rows});
  snapshot::FileReader(both).feed(ByteView(call.input).first(call.input.size() - snapshot::kEndingSize));
  ByteView tip = rows.rowsOf(snapshot::Part::Tip);
  if (tip.empty()) throw FormatError("The snapshot does not start with its tip, as one from \"perdix snapshot\" does.");
  const auto [key, value] = snapshot::takeRow(tip);
  Json facts = describePoint(snapshot::decodeRow<snapshot::Part::Tip>(key, value).second.block);
  facts.add("digest", toHex(digest));
  return facts;
}

constexpr Method kSnapshotMethods[] = {
    // Only the driver may open a restore point.
    {"snapshotPiece", Method::Lane::Pool, snapshotPiece, "settled"},
    {"abandonSnapshot", Method::Lane::Pool, abandonSnapshot},
    {"describeSnapshot", Method::Lane::Pool, describeSnapshot},
};

}  // namespace

std::span<const Method> snapshotMethods() { return kSnapshotMethods; }

}  // namespace perdix::api
