// The methods for keeping a live mirror. They need no store.
#include "api/methods.hpp"
#include "base/zstd.hpp"
#include "chainstate/chunk.hpp"
#include "query/document_links.hpp"

namespace perdix::api {
namespace {

Json listBlocks(Call& call) {
  ByteView stream = call.input;
  if (zstd::startsWithFrame(stream)) stream = call.output = zstd::decompress(stream, chainstate::kMaxChunkSize);
  const u64 byronEpochSlots = call.params["byronEpochSlots"].unsignedInteger();
  Json blocks = Json::array();
  const chainstate::CutStream cut = chainstate::cutIntoFrames(stream, [&](ByteView item) {
    const chain::Header header = chain::decodeHeader(item, byronEpochSlots);
    blocks.push(Json::object({{"slot", header.slot},
                              {"height", header.height},
                              {"hash", toHex(header.hash)},
                              {"previous", header.previous ? Json(toHex(*header.previous)) : Json()},
                              {"size", item.size()}}));
  });
  if (!cut.trailing.empty()) throw FormatError(format("the last {} bytes are not a whole block", cut.trailing.size()));
  Json result = Json::object();
  result.add("blocks", std::move(blocks));
  return result;
}

Json listLinks(Call& call) {
  if (zstd::startsWithFrame(call.input)) call.input = zstd::decompress(call.input, chainstate::kMaxChunkSize);
  return query::describeLinksIn(call.input, call.params["byronEpochSlots"].unsignedInteger(), call.context.scheduler);
}

constexpr Method kMirrorMethods[] = {{"listBlocks", Method::Lane::Pool, listBlocks},
                                     {"listLinks", Method::Lane::Pool, listLinks}};

}  // namespace

std::span<const Method> mirrorMethods() { return kMirrorMethods; }

}  // namespace perdix::api
