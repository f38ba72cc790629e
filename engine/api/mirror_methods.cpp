// The methods that make and read a mirror's chunks. They need no store.
#include "api/methods.hpp"
#include "chainstate/chunk.hpp"
#include "crypto/hash.hpp"
#include "pipeline/mirror_chunk.hpp"
#include "pipeline/split_writer.hpp"
#include "query/document_links.hpp"

namespace perdix::api {
namespace {

u64 byronEpochSlotsOf(const Call& call) { return call.params["byronEpochSlots"].unsignedInteger(); }

/// Also adds the file to the call's output.
Json giveFile(Call& call, ByteView bytes) {
  append(call.output, bytes);
  return Json::object({{"hash", toHex(crypto::blake2b256(bytes))}, {"size", bytes.size()}});
}

Json giveChunk(Call& call, const chainstate::PackedChunk& packed) {
  const auto slotOrNull = [](std::optional<chain::Slot> slot) { return slot ? Json(*slot) : Json(); };
  return Json::object({{"chunk", giveFile(call, packed.chunk)},
                       {"headers", giveFile(call, packed.headers)},
                       {"rawSize", packed.rawSize},
                       {"trailingBytes", packed.trailingBytes},
                       {"blocks", packed.blocks},
                       {"firstSlot", slotOrNull(packed.firstSlot)},
                       {"lastSlot", slotOrNull(packed.lastSlot)},
                       {"lastHash", packed.lastHash ? Json(toHex(*packed.lastHash)) : Json()}});
}

Json pack(Call& call) {
  const chainstate::PackOptions options{byronEpochSlotsOf(call), static_cast<int>(call.params["level"].integer()),
                                        call.params["dropTrailing"].boolean()};
  return giveChunk(call, chainstate::packChunk(call.input, options, call.context.scheduler));
}

Json planChunks(Call& call) {
  const chain::Genesis genesis = chain::parseGenesis(networkFiles(call.params));
  consensus::HintMaker maker(genesis, fromHex(call.params["hintState"].string()));
  Json chunks = Json::array();
  for (const auto& [rawSize, hints] :
       pipeline::split::plan(call.input, genesis.calendar.byronEpochSlots, maker, call.context.scheduler)) {
    chunks.push(Json::object({{"rawSize", rawSize}, {"hintsSize", hints.size()}}));
    append(call.output, hints);
  }
  return Json::object({{"chunks", chunks}, {"hintState", toHex(maker.save())}});
}

Json splitChunk(Call& call) {
  const ByteView input = call.input;
  const auto hintsSize = static_cast<size_t>(std::min<u64>(call.params["hintsSize"].unsignedInteger(), input.size()));
  const pipeline::split::SplitChunk split =
      pipeline::split::splitChunk(input.subspan(hintsSize), input.first(hintsSize), byronEpochSlotsOf(call),
                                  static_cast<int>(call.params["level"].integer()), call.context.scheduler);
  Json result = giveChunk(call, split);
  result.add("witnesses", giveFile(call, split.witnesses));
  return result;
}

Json checkChunk(Call& call) {
  pipeline::checkHashes(call.input, call.params["name"].string(), Hash32::fromHex(call.params["hash"].string()),
                        call.context.scheduler);
  return Json::object();
}

Json unpackChunk(Call& call) {
  const std::string& name = call.params["name"].string();
  const u64 limit = std::min<u64>(call.params["limit"].unsignedInteger(), chainstate::kMaxChunkSize);
  auto blocks = pipeline::unpackChunk(call.input, name, static_cast<size_t>(limit), call.context.scheduler);
  if (!blocks) throw pipeline::damagedChunk(name, "it is not zstd data");
  call.output = std::move(*blocks);
  return Json::object();
}

std::optional<Bytes> unpackedInput(const Call& call) {
  return pipeline::unpackChunk(call.input, "The chunk", chainstate::kMaxChunkSize, call.context.scheduler);
}

Json listBlocks(Call& call) {
  ByteView stream = call.input;
  if (auto unpacked = unpackedInput(call)) stream = call.output = std::move(*unpacked);
  const u64 byronEpochSlots = byronEpochSlotsOf(call);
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
  if (auto unpacked = unpackedInput(call)) call.input = std::move(*unpacked);
  return query::describeLinksIn(call.input, byronEpochSlotsOf(call), call.context.scheduler);
}

using enum Method::Lane;
constexpr Method kMirrorMethods[] = {
    {"pack", Pool, pack},
    {"planChunks", Pool, planChunks},
    {"splitChunk", Pool, splitChunk},
    {"checkChunk", Pool, checkChunk},
    {"unpackChunk", Pool, unpackChunk},
    {"listBlocks", Pool, listBlocks},
    {"listLinks", Pool, listLinks},
};

}  // namespace

std::span<const Method> mirrorMethods() { return kMirrorMethods; }

}  // namespace perdix::api
