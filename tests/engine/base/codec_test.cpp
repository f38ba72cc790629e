#include "base/codec.hpp"

#include "support/test.hpp"

using namespace perdix;

namespace {

struct Sample {
  u64 number = 0;
  i64 change = 0;
  FixedBytes<2> fixed{};
  std::optional<std::string> name;
  std::map<u8, Bytes> table;
  std::variant<bool, std::vector<u32>> choice;

  static auto fields(auto& s) { return std::tie(s.number, s.change, s.fixed, s.name, s.table, s.choice); }
  bool operator==(const Sample&) const = default;
};

}  // namespace

TEST_CASE("stored records have the documented layout") {
  const Sample sample{300, -2, FixedBytes<2>::fromHex("abcd"), "hi", {{7, {9}}}, std::vector<u32>{1, 128}};
  const Bytes bytes = fromHex("ac0203abcd01026869010701090102018001");
  CHECK(codec::encode(sample) == bytes);
  CHECK(codec::decode<Sample>(bytes) == sample);
  for (size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(codec::decode<Sample>(ByteView(bytes).first(size)), Error);
  }
}
