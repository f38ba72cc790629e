// The writer of the node's snapshots, held to the bytes that real nodes wrote.
#include "devtools/node_snapshot/folder_writer.hpp"
#include "devtools/node_snapshot/pack_output.hpp"
#include "devtools/node_snapshot/writing.hpp"
#include "snapshot/node/node_files.hpp"
#include "snapshot/node/sections.hpp"

namespace perdix::test {
namespace {

namespace node = snapshot::node;

#define CHECK_SAME_BYTES(ours, real) CHECK(toHex((ours).raw) == toHex((real).raw))

TEST_CASE("the node's writer: a real snapshot comes back with the same meaning, and the same bytes where it can") {
  NEEDS_SHARED_DATA();
  const Bytes real = devnetState(259174);
  snapshot::RowsInMemory rows;
  readNodeFiles(folderOf(real), devnetGenesis(), rows);
  std::map<File, Bytes> files;
  node::FolderWriter writer(devnetGenesis(), [&files](File file, ByteView bytes) { append(files[file], bytes); });
  rows.readAll(writer);
  CHECK(differencesFrom(rows, {files.begin(), files.end()}) == "");

  const Bytes& ours = files[File::State];
  const Bytes tables = sparseFile("tables/tvar");
  // Only the map's head and end differ, since every index is 0.
  CHECK(toHex(ByteView(files[File::Tables])) == "81bf" + toHex(ByteView(tables).subspan(2)) + "ff");
  for (size_t era = 0; era < 6; ++era) CHECK_SAME_BYTES(erasIn(ours)[era], erasIn(real)[era]);
  CHECK_SAME_BYTES(ledgerIn(ours)[0], ledgerIn(real)[0]);
  // The epoch, both counts of blocks, and the leaders.
  for (const size_t field : {0, 1, 2, 5, 6}) CHECK_SAME_BYTES(ledgerIn(ours)[1][field], ledgerIn(real)[1][field]);
  CHECK_SAME_BYTES(epochStateIn(ours)[0], epochStateIn(real)[0]);
  // Genesis keys, and instant rewards.
  for (const size_t field : {1, 2, 3})
    CHECK_SAME_BYTES(epochStateIn(ours)[1][0][2][field], epochStateIn(real)[1][0][2][field]);
  // The committee, the constitution, and both sets of parameters.
  for (const size_t field : {1, 2, 3, 4})
    CHECK_SAME_BYTES(epochStateIn(ours)[1][1][3][field], epochStateIn(real)[1][1][3][field]);
  // The rest of the UTxO's state.
  for (const size_t field : {0, 1, 2, 4, 5})
    CHECK_SAME_BYTES(epochStateIn(ours)[1][1][field], epochStateIn(real)[1][1][field]);
  // All of the rewards but the pools' rankings.
  for (const size_t field : {0, 1, 2, 3}) CHECK_SAME_BYTES(rewardsIn(ours)[0][1][field], rewardsIn(real)[0][1][field]);
  CHECK_SAME_BYTES(rewardsIn(ours)[0][1][4][1], rewardsIn(real)[0][1][4][1]);

  const auto headerStateIn = [](const Bytes& state) { return Item{state}[1][1]; };
  CHECK_SAME_BYTES(headerStateIn(ours)[0], headerStateIn(real)[0]);
  // The real node is older, and lacks the sixth field.
  for (size_t field = 0; field < 7; ++field) {
    CHECK_SAME_BYTES(headerStateIn(ours)[1][6][1][1][field < 5 ? field : field + 1],
                     headerStateIn(real)[1][6][1][1][field]);
  }
}

const Bytes& previewFile(const std::string& name) {
  static const auto files = sharedArchive("ground-truth/preview-state-e1259.tar.zst");
  return files.at("preview-state-e1259/preview_" + name);
}

/// The tool that cut preview's state into parts gave every list and map a definite length, and shuffled the sets. So
/// both sides are compared with definite lengths and sorted sets.
Bytes normalised(Item item) {
  cbor::Writer out;
  cbor::Reader in = item.reader();
  const std::optional<u64> tag = in.peek() == cbor::Type::Tag ? std::optional(in.tag()) : std::nullopt;
  if (tag) out.tag(*tag);
  if (in.peek() == cbor::Type::Array) {
    std::vector<std::string> items;
    for (const Item& inner : item.items()) items.emplace_back(asText(normalised(inner)));
    if (tag == 258) std::ranges::sort(items);
    out.array(items.size());
    for (const std::string& inner : items) out.raw(asBytes(inner));
  } else if (in.peek() == cbor::Type::Map) {
    out.map(item.entries().size());
    for (const auto& [key, value] : item.entries()) out.raw(key.raw).raw(normalised(value));
  } else {
    out.raw(in.skip());
  }
  return out.take();
}

TEST_CASE("the node's writer: preview's DReps, accounts and governance get the node's own bytes") {
  NEEDS_SHARED_DATA();
  const chain::Genesis genesis = chain::parseGenesis(sharedNetwork("preview"));
  const Item certificates{previewFile("certstate_e1259.cbor")};
  const Item governance{previewFile("govstate_e1259.cbor")};
  Scheduler scheduler(1);
  snapshot::RowsInMemory rows;
  node::Reading reading{genesis, scheduler, rows, node::ItemStream("state")};
  node::readCertificateState(reading);
  node::readGovernanceState(reading);
  for (const Item& section : {certificates, governance}) reading.stream.feed(section.raw);
  reading.stream.finish();
  reading.ledger.era = chain::Era::Conway;
  reading.consensus.tip.emplace();
  snapshot::putSmallParts(rows, genesis, reading.ledger, reading.consensus);

  cbor::Writer out;
  node::Writing writing{genesis, rows, [] {}, out};
  out.array(2);
  node::writeCertificateState(writing);
  node::writeGovernanceState(writing);
  const Bytes written = normalised({out.view()});
  const Item ours{written};
  CHECK(equal(ours[0][0][0].raw, normalised(certificates[0][0])));
  CHECK_SAME_BYTES(ours[0][0][2], certificates[0][2]);
  CHECK_SAME_BYTES(ours[0][1][3], certificates[1][3]);
  CHECK(equal(ours[0][2][0].raw, certificates[2][0].raw));
  // Proposals with their votes, the committee, the constitution, and both sets of parameters.
  for (const size_t field : {0, 1, 2, 3, 4}) CHECK_SAME_BYTES(ours[1][field], governance[field]);
  // What is enacted, and what expires.
  for (const size_t field : {1, 2}) CHECK_SAME_BYTES(ours[1][6][1][field], governance[6][1][field]);
}

TEST_CASE("the node's writer: preview's outputs are packed as the node packed them") {
  NEEDS_SHARED_DATA();
  cbor::Reader in(ByteView(previewFile("tvar_head_64k.bin")).subspan(2));
  std::set<u8> forms;
  for (int number = 0; number < 400; ++number) {
    const ByteView key = in.bytes();
    const ByteView packed = in.bytes();
    // This node wrote the index little-endian, so to read it the other way gives the same bytes.
    CHECK(equal(node::packOutRef(node::unpackOutRef(key, node::IndexOrder::BigEndian)), key));
    cbor::Writer output;
    node::unpackOutput(packed, output);
    CHECK(toHex(node::packOutput(chain::decodeStoredOutput(output.view()))) == toHex(packed));
    forms.insert(packed.front());
  }
  CHECK(forms == std::set<u8>{0, 2, 4, 5});
}

}  // namespace
}  // namespace perdix::test
