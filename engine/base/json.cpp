#include "base/json.hpp"

#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace perdix {

/// Builds a `Json` from the parser's events, which carry each fraction's original text.
class Json::Builder final : public nlohmann::json::json_sax_t {
 public:
  Json result;

  bool null() override { return put(Json()); }
  bool boolean(bool value) override { return put(value); }
  bool number_integer(number_integer_t value) override { return put(value); }
  bool number_unsigned(number_unsigned_t value) override { return put(value); }
  bool number_float(number_float_t, const string_t& text) override { return put({Kind::Number, text}); }
  bool string(string_t& text) override { return put(std::move(text)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(size_t) override { return open(Kind::Object); }
  bool start_array(size_t) override { return open(Kind::Array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& key) override {
    open_.back().add(std::move(key), Json());
    return true;
  }
  bool parse_error(size_t position, const std::string&, const nlohmann::json::exception&) override {
    throw FormatError(format("not valid JSON at byte {}", position));
  }

 private:
  bool open(Kind kind) {
    if (open_.size() == kMaxDepth) throw FormatError(format("JSON nested deeper than {} levels", kMaxDepth));
    open_.push_back({kind, ""});
    return true;
  }
  bool close() {
    Json finished = std::move(open_.back());
    open_.pop_back();
    return put(std::move(finished));
  }
  bool put(Json value) {
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().kind_ == Kind::Array) {
      open_.back().push(std::move(value));
    } else {
      open_.back().members_.back().value = std::move(value);
    }
    return true;
  }

  std::vector<Json> open_;
};

namespace {

std::string_view nameOf(Json::Kind kind) {
  constexpr std::string_view names[] = {"null", "true or false", "a number", "a string", "an array", "an object"};
  return names[static_cast<size_t>(kind)];
}

void quote(std::string& out, const std::string& text) {
  const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
  if (plain) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

}  // namespace

Json::Json() = default;
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;
Json::Json(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}
Json::Json(std::string text) : Json(Kind::String, std::move(text)) {}
Json::Json(std::string_view text) : Json(Kind::String, std::string(text)) {}
Json::Json(const char* text) : Json(Kind::String, text) {}

Json Json::array() { return {Kind::Array, ""}; }
Json Json::object() { return {Kind::Object, ""}; }

Json Json::object(std::initializer_list<Member> members) {
  Json result(Kind::Object, "");
  result.members_ = members;
  return result;
}

// With the library's entry point inlined, the compiler sees that its readers of binary formats are not needed.
[[gnu::flatten]] Json Json::parse(std::string_view text) {
  Builder builder;
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
  return std::move(builder.result);
}

std::string Json::dump() const {
  std::string out;
  dumpTo(out);
  return out;
}

void Json::dumpTo(std::string& out) const {
  switch (kind_) {
    case Kind::Null: out += "null"; break;
    case Kind::Boolean:
    case Kind::Number: out += text_; break;
    case Kind::String: quote(out, text_); break;
    case Kind::Array:
      out += '[';
      for (const Json& item : items_) {
        if (&item != items_.data()) out += ',';
        item.dumpTo(out);
      }
      out += ']';
      break;
    case Kind::Object:
      out += '{';
      for (const Member& member : members_) {
        if (&member != members_.data()) out += ',';
        quote(out, member.key);
        out += ':';
        member.value.dumpTo(out);
      }
      out += '}';
      break;
  }
}

void Json::expect(Kind kind) const {
  if (kind_ != kind) throw FormatError(format("expected {}, found {}", nameOf(kind), nameOf(kind_)));
}

bool Json::boolean() const {
  expect(Kind::Boolean);
  return text_ == "true";
}

const std::string& Json::string() const {
  expect(Kind::String);
  return text_;
}

const std::string& Json::digits() const {
  expect(Kind::Number);
  return text_;
}

i128 Json::wholeNumber(i128 least, i128 most) const {
  const Decimal decimal = Decimal::parse(kind_ == Kind::String ? text_ : digits());
  i128 value = decimal.significand;
  int exponent = decimal.exponent;
  for (; exponent > 0 && value >= least && value <= most; --exponent) value *= 10;
  if (exponent != 0 || value < least || value > most) {
    throw FormatError(format("expected a whole number from {} to {}, found {}", least, most, text_));
  }
  return value;
}

u64 Json::unsignedInteger() const { return static_cast<u64>(wholeNumber(0, std::numeric_limits<u64>::max())); }

i64 Json::integer() const {
  return static_cast<i64>(wholeNumber(std::numeric_limits<i64>::min(), std::numeric_limits<i64>::max()));
}

const std::vector<Json>& Json::items() const {
  expect(Kind::Array);
  return items_;
}

const std::vector<Json::Member>& Json::members() const {
  expect(Kind::Object);
  return members_;
}

const Json& Json::operator[](std::string_view key) const {
  for (const Member& member : members()) {
    if (member.key == key) return member.value;
  }
  throw FormatError(format("the field \"{}\" is missing", key));
}

const Json* Json::find(std::string_view key) const {
  for (const Member& member : members()) {
    if (member.key == key) return member.value.isNull() ? nullptr : &member.value;
  }
  return nullptr;
}

void Json::push(Json item) { items_.push_back(std::move(item)); }
void Json::add(std::string key, Json value) { members_.push_back({std::move(key), std::move(value)}); }

Decimal Decimal::parse(std::string_view text) {
  const auto malformed = [text] { return FormatError(format("cannot read \"{}\" as a number", text.substr(0, 60))); };
  const size_t mark = text.find_first_of("eE");
  std::string digits(text.substr(0, mark));
  Decimal result;
  if (mark != std::string_view::npos) {
    std::string_view power = text.substr(mark + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    const auto [end, error] = std::from_chars(power.data(), power.data() + power.size(), result.exponent);
    if (error != std::errc() || end != power.data() + power.size() || power.size() > 4) throw malformed();
  }
  const bool negative = digits.starts_with('-');
  if (negative) digits.erase(0, 1);
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    result.exponent -= static_cast<int>(digits.size() - point);
  }
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) throw malformed();

  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return {};
  for (; digits.back() == '0'; digits.pop_back()) ++result.exponent;
  if (digits.size() > 36) throw malformed();
  for (const char digit : digits) result.significand = result.significand * 10 + (digit - '0');
  if (negative) result.significand = -result.significand;
  return result;
}

}  // namespace perdix
