// Real blocks of every era, against the hashes and counts that come with them.
#include <random>

#include "chain/networks.hpp"
#include "chain/properties.hpp"
#include "crypto/hash.hpp"

using namespace perdix;
using namespace perdix::chain;

namespace {

using Row = std::map<std::string, std::string>;

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char character : text) {
    if (character == separator) {
      parts.emplace_back();
    } else if (character != '\r') {
      parts.back() += character;
    }
  }
  return parts;
}

std::vector<Row> readCsv(ByteView file) {
  const std::vector<std::string> lines = split(asText(file), '\n');
  const std::vector<std::string> columns = split(lines[0], ',');
  std::vector<Row> rows;
  for (const std::string& line : std::span(lines).subspan(1)) {
    if (line.empty()) continue;
    Row& row = rows.emplace_back();
    for (const std::string& cell : split(line, ',')) row.emplace(columns[row.size()], cell);
  }
  return rows;
}

const Bytes& fileEndingIn(const std::map<std::string, Bytes>& archive, const std::string& name) {
  for (const auto& [path, bytes] : archive) {
    if (path == name || path.ends_with("/" + name)) return bytes;
  }
  throw std::runtime_error("the archive has no " + name);
}

Bytes streamOf(const std::string& path) {
  const std::vector<std::string> parts = split(path, ':');
  return parts.size() == 1 ? test::sharedFile(path) : fileEndingIn(test::sharedArchive(parts[0]), parts[1]);
}

std::string lowerCase(Era era) {
  std::string name = toText(era);
  name[0] = static_cast<char>(name[0] - 'A' + 'a');
  return name;
}

/// Decodes a block, and compares its parts with the hashes that its maker put in it.
Block decodeAndCheck(ByteView item) {
  Block block = decodeBlock(item, test::kPublicByronEpochSlots);
  test::checkAcceptedBlock(block, test::kPublicByronEpochSlots);
  if (block.byron && !block.header.boundary) {
    const ByronProof proof = byronProofOf(block.txs, block.byron->rawDelegations, block.byron->rawUpdates);
    CHECK(proof.txRoot == block.header.byron->proof.txRoot);
    CHECK(proof.witnesses == block.header.byron->proof.witnesses);
  } else if (!block.byron) {
    Bytes hashes;
    for (const ByteView part : block.bodyParts) append(hashes, crypto::blake2b256(part));
    CHECK(crypto::blake2b256(hashes) == block.header.praos.bodyHash);
  }
  for (const Tx& tx : block.txs) {
    if (tx.auxiliaryHash) CHECK(crypto::blake2b256(tx.auxiliary) == *tx.auxiliaryHash);
  }
  return block;
}

/// One small change, most often of a kind that leaves the bytes close to CBOR.
Bytes mutated(ByteView original, std::mt19937& random) {
  constexpr u8 kHeads[] = {0x00, 0x1b, 0x20, 0x40, 0x5f, 0x7f, 0x80, 0x9b, 0x9f, 0xa0, 0xbf, 0xc2, 0xd8, 0xf6, 0xff};
  Bytes bytes = copyOf(original);
  const auto place = bytes.begin() + static_cast<std::ptrdiff_t>(random() % bytes.size());
  const u8 head = kHeads[random() % std::size(kHeads)];
  switch (random() % 5) {
    case 0: *place = head; break;
    case 1: bytes.insert(place, head); break;
    case 2: bytes.erase(place); break;
    case 3: bytes.erase(place, bytes.end()); break;
    default: *place ^= 1 << random() % 8;
  }
  return bytes;
}

}  // namespace

TEST_CASE("every run decodes with its hashes and counts") {
  NEEDS_SHARED_DATA();
  // In the longest runs every header is decoded, but only one body in eight.
  constexpr size_t kLongRun = 20'000'000;
  const std::vector<Row> runs = readCsv(test::sharedFile("runs.csv"));
  CHECK(runs.size() >= 21);
  for (const Row& run : runs) {
    INFO(run.at("path"));
    const Bytes stream = streamOf(run.at("path"));
    const std::vector<ByteView> items = test::itemsOf(stream);
    CHECK(toText(items.size()) == run.at("blocks"));
    Header tip{.hash = Hash32::fromHex(run.at("prev_hash"))};
    size_t txs = 0;
    for (size_t i = 0; i < items.size(); ++i) {
      const Header header = decodeHeader(items[i], test::kPublicByronEpochSlots);
      CHECK(header.previous == tip.hash);
      tip = header;
      if (stream.size() < kLongRun || i % 8 == 0) {
        txs += decodeAndCheck(items[i]).txs.size();
      } else {
        cbor::Reader body(items[i].subspan(header.raw.data() + header.raw.size() - items[i].data()));
        for (cbor::Items bodies = body.array(); body.next(bodies); body.skip()) ++txs;
      }
    }
    CHECK(toHex(tip.hash) == run.at("tip_hash"));
    CHECK(toText(tip.slot) == run.at("last_slot"));
    CHECK(toText(tip.height) == run.at("last_block"));
    CHECK(toText(txs) == run.at("txs"));
  }
}

TEST_CASE("blocks kept for their odd encodings decode") {
  NEEDS_SHARED_DATA();
  const auto archive = test::sharedArchive("other-blocks/single-blocks.tar.zst");
  const std::vector<Row> index = readCsv(fileEndingIn(archive, "index.csv"));
  CHECK(index.size() == 60);
  std::set<std::string> retired;
  for (const Row& row : index) {
    INFO(row.at("file"));
    Block block;
    CHECK_NOTHROW(block = decodeAndCheck(fileEndingIn(archive, row.at("file"))));
    CHECK(toHex(block.header.hash) == row.at("hash"));
    CHECK(toText(block.header.slot) == row.at("slot"));
    CHECK(toText(block.txs.size()) == row.at("txs"));
    CHECK(row.at("era") == (block.header.boundary ? "ebb" : lowerCase(block.header.era)));
    for (const Tx& tx : block.txs) {
      if (!tx.retiredEncoding.empty()) retired.insert(row.at("file"));
    }
  }
  CHECK(retired == std::set<std::string>{"pallas/conway4.block", "pallas/conway8.block"});
}

TEST_CASE("mainnet's update proposals decode") {
  NEEDS_SHARED_DATA();
  const auto archive = test::sharedArchive("mainnet/update-proposal-blocks.tar.zst");
  CHECK(archive.size() == 34);
  std::set<u32> majorVersions;
  for (const auto& file : archive) {
    INFO(file.first);
    const Block block = decodeAndCheck(file.second);
    CHECK(file.first.find(format("{}-{}-", block.header.slot, lowerCase(block.header.era))) != std::string::npos);
    if (block.byron && block.byron->proposal) majorVersions.insert(block.byron->proposal->version.major);
    for (const Tx& tx : block.txs) {
      if (!tx.update) continue;
      for (const auto& [key, update] : tx.update->updates) {
        if (update.has(ParamKey::Version)) majorVersions.insert(update.values.version.major);
      }
    }
  }
  for (const u32 major : {1, 2, 5, 6, 7, 8}) CHECK_MESSAGE(majorVersions.contains(major), major);
}

TEST_CASE("the Haskell node's golden blocks and transactions decode") {
  NEEDS_SHARED_DATA();
  const auto archive = test::sharedArchive("conformance/golden-encodings.tar.zst");
  for (const char* kind : {"Byron_EBB", "Byron_regular", "Shelley", "Allegra", "Mary", "Alonzo", "Babbage", "Conway"}) {
    const std::string name = kind;
    INFO(name);
    Block block;
    CHECK_NOTHROW(block = decodeBlock(fileEndingIn(archive, "disk/Block_" + name), test::kPublicByronEpochSlots));
    CHECK(name.starts_with(toText(block.header.era)));
    CHECK(asText(fileEndingIn(archive, "node-to-node/Header_" + name)).ends_with(asText(block.header.raw)));
    if (block.header.era == Era::Byron) continue;

    cbor::Reader message(fileEndingIn(archive, "node-to-node/GenTx_" + name));
    message.array();
    message.uint();
    message.expectTag(24);
    const TxId id = decodeTx(message.bytes(), block.header.era).id;
    CHECK(asText(fileEndingIn(archive, "node-to-node/GenTxId_" + name)).ends_with(asText(id)));
  }
  CHECK_THROWS_WITH(decodeBlock(fileEndingIn(archive, "disk/Block_Dijkstra"), 1), doctest::Contains("update the app"));
}

TEST_CASE("a mutated block is refused with an error, or is sound to work with") {
  NEEDS_SHARED_DATA();
  constexpr size_t kLargest = 20'000;
  constexpr int kMutantsOfEach = 150;
  std::mt19937 random(1);
  size_t accepted = 0;
  size_t refused = 0;
  for (const auto& file : test::sharedArchive("other-blocks/single-blocks.tar.zst")) {
    if (file.first.ends_with(".csv") || file.second.size() > kLargest) continue;
    for (int i = 0; i < kMutantsOfEach; ++i) {
      INFO(file.first, ", mutant ", i);
      const Bytes item = mutated(file.second, random);
      Block block;
      const bool decodes = test::accepts([&] { block = decodeBlock(item, test::kPublicByronEpochSlots); });
      if (decodes) test::checkAcceptedBlock(block, test::kPublicByronEpochSlots);
      ++(decodes ? accepted : refused);
    }
  }
  CHECK(accepted > 1000);
  CHECK(refused > 1000);
}
