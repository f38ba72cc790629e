#include "query/document_links.hpp"

#include "chainstate/chunk.hpp"
#include "chainstate/working_state.hpp"
#include "ledger/persistence.hpp"
#include "query/names.hpp"

namespace perdix::query {
namespace {

constexpr size_t kBlocksPerTask = 64;

Json describeLink(const char* kind, const std::string& id, const std::string& url, ByteView hash) {
  return Json::object({{"kind", kind}, {"id", id}, {"url", url}, {"hash", toHex(hash)}});
}

Json describeDRepLink(const Credential& drep, const std::optional<Anchor>& anchor) {
  const std::string id = governanceName(GovernanceRole::DRep, drep);
  return anchor ? describeLink("dreps", id, anchor->url, anchor->hash) : describeLink("dreps", id, "", {});
}

void addLinks(const Tx& tx, std::vector<Json>& links) {
  for (const Certificate& certificate : tx.certificates) {
    if (const auto* pool = std::get_if<cert::RegisterPool>(&certificate)) {
      const PoolParams& params = pool->params;
      links.push_back(describeLink("pools", poolName(params.id), params.metadataUrl, params.metadataHash));
    } else if (const auto* registered = std::get_if<cert::RegisterDRep>(&certificate)) {
      links.push_back(describeDRepLink(registered->drep, registered->anchor));
    } else if (const auto* updated = std::get_if<cert::UpdateDRep>(&certificate)) {
      links.push_back(describeDRepLink(updated->drep, updated->anchor));
    } else if (const auto* gone = std::get_if<cert::DeregisterDRep>(&certificate)) {
      links.push_back(describeDRepLink(gone->drep, std::nullopt));
    }
  }
  for (size_t index = 0; index < tx.proposals.size(); ++index) {
    const Anchor& anchor = tx.proposals[index].anchor;
    links.push_back(describeLink("proposals", format("{}#{}", toHex(tx.id), index), anchor.url, anchor.hash));
  }
}

std::vector<Json> linksOf(ByteView item, u64 byronEpochSlots) {
  std::vector<Json> links;
  try {
    for (const Tx& tx : decodeBlock(item, byronEpochSlots).txs) {
      if (tx.valid) addLinks(tx, links);
    }
  } catch (const FormatError&) {
    return {};  // A mirror may hold such a block, and clients stop there.
  } catch (const Error& error) {
    if (error.fault() != Fault::Unsupported) throw;
  }
  return links;
}

}  // namespace

Json describeDocumentHashes(const BlockReader& reader, Scheduler& scheduler) {
  const chainstate::StoredRecords records(reader.tables(), scheduler);
  ledger::State state;
  ledger::restoreEntries(ledger::RecordKind::Pool, state.pools, records);
  ledger::restoreEntries(ledger::RecordKind::DRep, state.governance.dreps, records);
  Json pools = Json::array();
  for (const auto& [id, pool] : state.pools) {
    const Bytes& hash = (pool.futureParams ? *pool.futureParams : pool.params).metadataHash;
    if (!hash.empty()) pools.push(Json::object({{"id", poolName(id)}, {"hash", toHex(hash)}}));
  }
  Json dreps = Json::array();
  for (const auto& [credential, drep] : state.governance.dreps) {
    if (!drep.anchor) continue;
    const std::string id = governanceName(GovernanceRole::DRep, credential);
    dreps.push(Json::object({{"id", id}, {"hash", toHex(drep.anchor->hash)}}));
  }
  Json result = Json::object();
  result.add("pools", std::move(pools));
  result.add("dreps", std::move(dreps));
  return result;
}

Json describeLinksIn(ByteView stream, u64 byronEpochSlots, Scheduler& scheduler) {
  std::vector<ByteView> blocks;
  chainstate::cutIntoFrames(stream, [&blocks](ByteView item) { blocks.push_back(item); });
  std::vector<std::vector<Json>> found(blocks.size());
  scheduler.forEachSlice(Work::Parse, std::span(blocks), kBlocksPerTask, [&](std::span<ByteView> slice) {
    for (const ByteView& item : slice)
      found[static_cast<size_t>(&item - blocks.data())] = linksOf(item, byronEpochSlots);
  });
  Json links = Json::array();
  for (std::vector<Json>& ofBlock : found) {
    for (Json& link : ofBlock) links.push(std::move(link));
  }
  return links;
}

}  // namespace perdix::query
