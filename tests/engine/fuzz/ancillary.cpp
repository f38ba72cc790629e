// Mithril's ancillary archive, and the tar file inside it.
#include "base/zstd.hpp"
#include "chain/properties.hpp"
#include "snapshot/node/ancillary_reader.hpp"

namespace {

using namespace perdix;
using namespace perdix::snapshot;

struct Listing final : node::TarReader::Listener {
  void beginFile(const std::string& path, u64 size) override {
    text += path;
    left = size;
  }
  void fileBytes(ByteView bytes) override {
    test::insist(bytes.size() <= left, "a file has no more bytes than it states");
    left -= bytes.size();
    text += asText(bytes);
  }
  void endFile() override { test::insist(left == 0, "a file that ends has all of its bytes"); }

  std::string text;
  u64 left = 0;
};

/// The message with which the reader refuses the bytes, if it does.
std::string outcome(auto& reader, ByteView bytes, size_t cut) {
  try {
    reader.feed(bytes.first(cut));
    reader.feed(bytes.subspan(cut));
    reader.finish();
    return "";
  } catch (const Error& error) {
    test::insist(error.fault() == Fault::Input || error.fault() == Fault::Unsupported, "only the file is to blame");
    return error.what();
  }
}

std::string listed(ByteView tar, size_t cut) {
  Listing listing;
  node::TarReader reader(listing);
  const std::string refusal = outcome(reader, tar, cut);
  return listing.text + refusal;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const ByteView input(data, size);
  test::insist(listed(input, 0) == listed(input, size / 3), "it does not matter how bytes arrive");

  static const chain::Genesis genesis;
  static Scheduler scheduler(1);
  // The input also stands as what is unpacked, since zstd would stop most mutations of that.
  for (const Bytes& archive : {copyOf(input), zstd::compress(input, 1)}) {
    std::optional<Tee> nowhere;
    node::AncillaryReader reader(genesis, node::ancillaryKey("preview").value(), scheduler,
                                 [&nowhere]() -> LedgerSink& { return nowhere.emplace(std::vector<LedgerSink*>()); });
    test::insist(!outcome(reader, archive, archive.size() / 2).empty(), "nobody can sign for Mithril");
  }
  return 0;
}
