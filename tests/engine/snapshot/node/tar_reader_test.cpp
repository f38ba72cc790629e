// Archives are made here by the fields of POSIX's ustar header. tests/start has some that GNU tar made.
#include "snapshot/node/tar_reader.hpp"

#include "snapshot/ledgers.hpp"

namespace perdix::test {
namespace {

struct TarEntry {
  std::string name;
  std::string content;
  char type = '0';
  std::string prefix;
  /// The header's field, if it is not to be the content's size in octal.
  std::string size;
};

std::string octal(size_t number) { return (number >= 8 ? octal(number / 8) : "") + std::to_string(number % 8); }

std::string tarOf(const std::vector<TarEntry>& entries) {
  std::string tar;
  for (const auto& [name, content, type, prefix, size] : entries) {
    std::string header(512, '\0');
    const auto set = [&header](size_t offset, const std::string& text) { header.replace(offset, text.size(), text); };
    set(0, name);
    set(124, size.empty() ? octal(content.size()) : size);
    set(148, std::string(8, ' ') + type);
    set(257, "ustar");
    set(345, prefix);
    size_t sum = 0;
    for (const u8 byte : asBytes(header)) sum += byte;
    set(148, octal(sum));
    tar += header + content + std::string((512 - content.size() % 512) % 512, '\0');
  }
  return tar + std::string(1024, '\0');
}

struct TarListing final : snapshot::node::TarReader::Listener {
  TarListing(std::string_view tar, size_t piece) {
    snapshot::node::TarReader reader(*this);
    failure = failureOf([&] {
      for (size_t at = 0; at < tar.size(); at += piece) reader.feed(asBytes(tar.substr(at, piece)));
      reader.finish();
    });
  }
  void beginFile(const std::string& path, u64 size) override { text += format("{} {}:", path, size); }
  void fileBytes(ByteView bytes) override { text += asText(bytes); }
  void endFile() override { text += ";"; }

  std::string text;
  std::string failure;
};

TEST_CASE("a tar file gives its plain files, however their paths and sizes are written") {
  const std::string block(512, 'x');
  const std::string tar = tarOf({{"./a", "one"},
                                 {"folder/", "", '5'},
                                 {"empty"},
                                 {"link", "", '2'},
                                 {"b", block, '0', "in/front"},
                                 {"././@LongLink", "long/name", 'L'},
                                 {"cut", "two"},
                                 {"pax", "10 size=5\n12 path=p/q\n11 mtime=1\n", 'x'},
                                 {"cut", "three", '0', "", "0"}});
  for (const size_t piece : {1, 100, 512, 10'000}) {
    const TarListing listing(tar, piece);
    CHECK(listing.failure == "nothing");
    CHECK(listing.text == "a 3:one;empty 0:;in/front/b 512:" + block + ";long/name 3:two;p/q 5:three;");
  }
  const std::string tenGiB(asText(fromHex("800000000000000280000000")));
  CHECK(TarListing(tarOf({{"large", "", '0', "", tenGiB}}).substr(0, 512), 512).text == "large 10737418240:");
}

TEST_CASE("a tar file that is cut short, damaged or oversized is refused") {
  const auto refusal = [](const std::string& tar) { return TarListing(tar, 700).failure; };
  const std::string sound = tarOf({{"a", "one"}});
  for (const size_t size : {0, 100, 513, 1024}) CHECK_SAYS(refusal(sound.substr(0, size)), "cut short");
  CHECK_SAYS(refusal("b" + sound.substr(1)), "wrong checksum");
  CHECK_SAYS(refusal(tarOf({{"a", "", '0', "", "-1"}})), "no number");
  CHECK_SAYS(refusal(tarOf({{"a", "", 'S'}})), "sparse file");
  CHECK_SAYS(refusal(tarOf({{"pax", "99 path=a\n", 'x'}})), "pax record has a wrong length");
  CHECK_SAYS(refusal(tarOf({{"pax", "", 'x', "", "7777777"}})), "describes an entry in 2097151 bytes");
  CHECK_SAYS(refusal(tarOf(std::vector<TarEntry>(1001, {"a"}))), "over 1000 entries");
}

}  // namespace
}  // namespace perdix::test
