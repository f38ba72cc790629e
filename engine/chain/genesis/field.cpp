#include "chain/genesis/field.hpp"

#include <numeric>

namespace perdix::chain::genesis_files {
namespace {

constexpr u64 kMost = std::numeric_limits<u64>::max();

Ratio ratioOf(const Decimal& decimal) {
  if (decimal.significand < 0) throw FormatError("it is negative");
  u128 numerator = static_cast<u128>(decimal.significand);
  u128 denominator = 1;
  for (int left = decimal.exponent; left > 0 && numerator <= kMost; --left) numerator *= 10;
  for (int left = -decimal.exponent; left > 0 && denominator <= kMost; --left) {
    for (const unsigned prime : {2U, 5U}) {
      if (numerator % prime == 0) {
        numerator /= prime;
      } else {
        denominator *= prime;
      }
    }
  }
  if (std::max(numerator, denominator) > kMost) throw FormatError("it is not a ratio of two 64-bit numbers");
  return {static_cast<u64>(numerator), static_cast<u64>(denominator)};
}

}  // namespace

void Field::fail(std::string_view reason) const { throw Error(Fault::Input, format("{}: {}", path_, reason)); }

Field Field::child(const Json& json, std::string_view key) const {
  constexpr size_t kMostShown = 120;
  return {json, format("{} > {}", path_, key.substr(0, kMostShown)), key};
}

Field Field::operator[](std::string_view key) const {
  try {
    return child((*json_)[key], key);
  } catch (const FormatError& error) {
    if (json_->kind() != Json::Kind::Object) fail(error.what());
    throw MissingField(format("{}: {}", path_, error.what()));
  }
}

std::optional<Field> Field::find(std::string_view key) const {
  const Json* const found = blamedFor([&] { return json_->find(key); });
  if (found == nullptr) return std::nullopt;
  return child(*found, key);
}

Field Field::either(std::string_view key, std::string_view olderKey) const {
  return (*this)[!find(key) && find(olderKey) ? olderKey : key];
}

std::vector<Field> Field::members() const {
  std::vector<Field> fields;
  std::set<std::string_view> keys;
  for (const Json::Member& member : *blamedFor([this] { return &json_->members(); })) {
    fields.push_back(child(member.value, member.key));
    if (!keys.insert(member.key).second) fields.back().fail("it is given twice");
  }
  return fields;
}

std::vector<Field> Field::items() const {
  std::vector<Field> fields;
  for (const Json& item : *blamedFor([this] { return &json_->items(); })) {
    fields.emplace_back(item, format("{} > item {}", path_, fields.size() + 1));
  }
  return fields;
}

const std::string& Field::text() const {
  return *blamedFor([this] { return &json_->string(); });
}

u64 Field::number(u64 least, u64 most) const {
  const u64 value = blamedFor([this] { return json_->unsignedInteger(); });
  if (value < least || value > most) fail(format("{} is not between {} and {}", value, least, most));
  return value;
}

Ratio Field::ratio() const {
  if (json_->kind() != Json::Kind::Object) {
    return blamedFor([this] { return ratioOf(Decimal::parse(json_->digits())); });
  }
  const u64 numerator = (*this)["numerator"].number();
  const u64 denominator = (*this)["denominator"].number(1);
  const u64 divisor = std::gcd(numerator, denominator);
  return {numerator / divisor, denominator / divisor};
}

Ratio Field::unitRatio() const {
  const Ratio result = ratio();
  if (result.numerator > result.denominator) fail("it is more than 1");
  return result;
}

std::vector<Field> injectedMembers(const std::optional<Field>& owner, std::string_view key, const Field& file,
                                   std::string_view extraKey) {
  const std::optional<Field> table = owner ? owner->find(key) : std::nullopt;
  std::vector<Field> members = table ? table->members() : std::vector<Field>();
  const std::optional<Field> extraConfig = file.find("extraConfig");
  const std::optional<Field> extra = extraConfig ? extraConfig->find(extraKey) : std::nullopt;
  if (!extra) return members;
  if (extra->find("file")) extra->fail("a table in a file of its own is not supported: give it as \"data\"");
  const std::optional<Field> data = extra->find("data");
  if (!data) return members;
  if (!members.empty()) extra->fail(format("\"{}\" is given as well", key));
  return data->members();
}

}  // namespace perdix::chain::genesis_files
