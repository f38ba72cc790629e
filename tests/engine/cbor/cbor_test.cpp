#include <random>

#include "cbor/writer.hpp"
#include "support/test.hpp"

using namespace perdix;
using cbor::Reader;
using cbor::Type;
using cbor::Writer;

namespace {

void writeRandom(Writer& out, std::mt19937_64& random, int depth) {
  const size_t size = random() % 4;
  const auto items = [&](size_t count) {
    for (size_t i = 0; i < count; ++i) writeRandom(out, random, depth + 1);
  };
  switch (random() % (depth < 5 ? 8 : 3)) {
    case 0: out.integer(static_cast<i64>(random()) >> (random() % 64)); break;
    case 1: out.bytes(Bytes(random() % 30, 0xff)); break;
    case 2: out.begin(Type::Text).text("a").text("").end(); break;
    case 3: out.array(size), items(size); break;
    case 4: out.map(size), items(2 * size); break;
    case 5: out.tag(random() % 300), items(1); break;
    case 6: out.begin(Type::Array), items(size), out.end(); break;
    default: out.begin(Type::Map), items(2 * size), out.end();
  }
}

}  // namespace

TEST_CASE("integers read and write as in RFC 8949, appendix A") {
  const std::pair<const char*, const char*> examples[] = {
      {"17", "23"},        {"1818", "24"},
      {"1903e8", "1000"},  {"1a000f4240", "1000000"},
      {"3903e7", "-1000"}, {"1bffffffffffffffff", "18446744073709551615"},
      {"20", "-1"},        {"3bffffffffffffffff", "-18446744073709551616"}};
  for (const auto& [hex, text] : examples) {
    const i128 value = Reader(fromHex(hex)).integer();
    CHECK(toText(value) == text);
    CHECK(toHex(Writer().integer(value).view()) == hex);
  }
}

TEST_CASE("skip finds the end of any item, and every prefix of one is truncated") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    Writer out;
    writeRandom(out, random, 0);
    const size_t size = out.view().size();
    out.null();
    CHECK(Reader(out.view()).skip().size() == size);
    CHECK_THROWS_AS(Reader(out.view().first(random() % size)).skip(), cbor::Truncated);
  }
}

TEST_CASE("nesting is followed up to the limit and no further") {
  Bytes nested(cbor::kMaxDepth, 0x81);
  nested.push_back(0);
  CHECK(Reader(nested).skip().size() == nested.size());
  nested.insert(nested.begin(), 0x81);
  CHECK_THROWS_WITH(Reader(nested).skip(), "CBOR nested deeper than 65536 levels");
}

TEST_CASE("lying lengths, stray breaks and bad text are refused") {
  for (const char* hex : {"9bffffffffffffffff00", "5b7fffffffffffffff00", "ff", "81ff", "1c", "5f6161ff"}) {
    CHECK_THROWS_AS(Reader(fromHex(hex)).skip(), FormatError);
  }
  for (const char* hex :
       {"61ff", "62c080", "63eda080", "64f4908080", "61e2", "6961616161616161ff61", "696161616161616161ff"}) {
    CHECK_THROWS_AS(Reader(fromHex(hex)).text(), FormatError);
  }
  CHECK(Reader(fromHex("64f0908591")).text() == "\xf0\x90\x85\x91");
}
