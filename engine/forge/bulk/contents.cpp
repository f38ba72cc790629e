#include "forge/bulk/contents.hpp"

#include "cbor/writer.hpp"
#include "forge/bulk/draw.hpp"

namespace perdix::forge::bulk {
namespace {

/// The tag of Plutus data's first constructor.
constexpr u64 kConstructor = 121;

Random randomOf(u32 number) {
  Hash32 seed{};
  writeBigEndian(std::span(seed).first(4), number);
  return Random(seed);
}

std::string drawText(Random& random, size_t size, std::string_view alphabet) {
  std::string text(size, ' ');
  for (char& letter : text) letter = alphabet[random.indexBelow(alphabet.size())];
  return text;
}

/// Of 4 to 12 letters.
const std::string& wordOf(u32 number) {
  static const std::vector<std::string> words = [] {
    Random random = randomOf(0);
    std::vector<std::string> all(4096);
    for (std::string& word : all) word = drawText(random, 4 + random.indexBelow(9), "abcdefghijklmnopqrstuvwxyz");
    return all;
  }();
  return words[number % words.size()];
}

Hash28 hashOfNumber(u32 number) {
  Random random = randomOf(number);
  Hash28 hash;
  for (size_t at = 0; at < hash.size(); at += 4)
    writeBigEndian(std::span(hash).subspan(at, 4), random.below(1ULL << 32));
  return hash;
}

}  // namespace

std::string nameOf(Token token) { return wordOf(token.policy) + std::to_string(token.serial); }

u64 quantityOf(Token token) { return token.serial % 4 == 0 ? u64{token.serial} * 7919 + 1 : 1; }

Bytes datumOf(u32 number) {
  Random random = randomOf(number);
  const size_t fields = 4 + random.indexBelow(9);
  cbor::Writer out;
  out.tag(kConstructor).array(1 + fields).uint(number);
  for (size_t field = 0; field < fields; ++field) {
    out.tag(kConstructor + random.below(2));
    if (chance(random, 600)) {
      out.array(1).bytes(hashOfNumber(drawRank(random, 14)));
    } else {
      out.array(2).uint(random.below(1ULL << 30)).tag(kConstructor).array(0);
    }
  }
  return out.take();
}

Bytes drawMetadata(Random& random, size_t size, u32 hashes) {
  constexpr u64 kLabel = 721;
  cbor::Writer out;
  out.map(1).uint(kLabel).begin(cbor::Type::Array);
  for (u32 field = drawRank(random, 6) * 8, entry = 0; out.view().size() < size; ++entry) {
    out.map(1).text(wordOf(field + entry % 8));
    if (chance(random, hashes)) {
      out.text("ipfs://Qm" + drawText(random, 44, "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"));
    } else {
      const std::string& first = wordOf(drawRank(random, 8));
      out.text(format("{} {}", first, wordOf(drawRank(random, 8))));
    }
  }
  return out.end().take();
}

}  // namespace perdix::forge::bulk
