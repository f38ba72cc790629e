// The builtins on the type `value`.
#include "plutus/assets.hpp"
#include "plutus/builtins/call.hpp"
#include "plutus/data.hpp"

namespace perdix::plutus::builtins {
namespace {

constexpr const char* kOutOfRange = "what makes a quantity of over 128 bits";
constexpr const char* kNotAValue = "data that is not a value in normal form";

Assets assetsAt(const Call& call, size_t place) { return Assets(call.of(Kind::Assets, place)); }

i128 quantity(const Call& call, Value number) {
  const std::optional<i128> wide = integers::toWide(number);
  call.require(wide.has_value(), kOutOfRange);
  return *wide;
}

Value contentOf(const Call& call, Value data, DataForm form) {
  call.require(formOf(data) == form, kNotAValue);
  return data.content();
}

}  // namespace

Value insertCoin(const Call& call) {
  const Asset asset{call.bytes(0), call.bytes(1), quantity(call, call.integer(2))};
  const Assets assets = assetsAt(call, 3);
  call.pay({.u = assets.depth()});
  call.require(asset.quantity == 0 || std::max(asset.policy.size(), asset.name.size()) <= Assets::kMaxKeySize,
               "too long a key");
  return assets.with(call.arena(), asset).asValue();
}

Value lookupCoin(const Call& call) {
  const Assets assets = assetsAt(call, 2);
  call.pay({.z = assets.depth()});
  return integers::from(call.arena(), assets.quantityOf(call.bytes(0), call.bytes(1)));
}

Value unionValue(const Call& call) {
  const Assets a = assetsAt(call, 0), b = assetsAt(call, 1);
  call.pay({a.size(), b.size()});
  const std::vector<Asset> left = a.sorted(), right = b.sorted();
  std::vector<Asset> merged(left.size() + right.size());
  std::merge(left.begin(), left.end(), right.begin(), right.end(), merged.begin(),
             [](const Asset& x, const Asset& y) { return compareKeys(x, y) < 0; });

  std::vector<Asset> sums;
  for (const Asset& asset : merged) {
    if (sums.empty() || compareKeys(sums.back(), asset) != 0) {
      sums.push_back(asset);
      continue;
    }
    i128& sum = sums.back().quantity;
    call.require(!__builtin_add_overflow(sum, asset.quantity, &sum), kOutOfRange);
    if (sum == 0) sums.pop_back();
  }
  return Assets::fromSorted(call.arena(), sums).asValue();
}

Value valueContains(const Call& call) {
  const Assets whole = assetsAt(call, 0), part = assetsAt(call, 1);
  call.pay({whole.size(), part.size()});
  call.require(!whole.hasNegative() && !part.hasNegative(), "a negative quantity");
  if (whole.size() < part.size()) return Value::ofBool(false);
  const std::vector<Asset> wanted = part.sorted();
  return Value::ofBool(std::all_of(wanted.begin(), wanted.end(), [&](const Asset& asset) {
    return asset.quantity <= whole.quantityOf(asset.policy, asset.name);
  }));
}

Value scaleValue(const Call& call) {
  const Value factor = call.integer(0);
  const Assets assets = assetsAt(call, 1);
  call.pay({integerSize(factor), assets.size()});
  if (integers::isZero(factor)) return Assets().asValue();
  Arena& arena = call.arena();
  std::vector<Asset> scaled = assets.sorted();
  for (Asset& asset : scaled) {
    asset.quantity = quantity(call, integers::multiply(arena, factor, integers::from(arena, asset.quantity)));
  }
  return Assets::fromSorted(arena, scaled).asValue();
}

Value valueData(const Call& call) {
  constexpr u32 kMaxSize = 40000;
  const Assets assets = assetsAt(call, 0);
  call.pay({assets.size()});
  call.require(assets.size() <= kMaxSize, "too large a value");

  const DataBuilder data(call.arena());
  const std::vector<Asset> sorted = assets.sorted();
  std::vector<Value> policies, names;
  for (size_t i = 0; i < sorted.size(); ++i) {
    names.push_back(data.entry(Value::ofBytes(sorted[i].name).asData(), data.integer(sorted[i].quantity)));
    if (i + 1 < sorted.size() && equal(sorted[i].policy, sorted[i + 1].policy)) continue;
    policies.push_back(data.entry(Value::ofBytes(sorted[i].policy).asData(), data.map(names)));
    names.clear();
  }
  return data.map(policies);
}

Value unValueData(const Call& call) {
  const Value policies = contentOf(call, call.of(Kind::Data, 0), DataForm::Map);
  // The price goes by the number of nodes. Data with others than these fails whatever it costs.
  i64 nodes = 1;
  for (const Value policy : Items(policies)) {
    nodes += 2 + 2 * i64{lengthOf(contentOf(call, policy.pair().second, DataForm::Map))};
  }
  call.pay({nodes});

  AssetsBuilder builder;
  for (const Value policy : Items(policies)) {
    builder.startPolicy(contentOf(call, policy.pair().first, DataForm::ByteString).bytes());
    for (const Value name : Items(policy.pair().second.content())) {
      builder.add(contentOf(call, name.pair().first, DataForm::ByteString).bytes(),
                  contentOf(call, name.pair().second, DataForm::Integer));
    }
  }
  const std::optional<Assets> assets = builder.finish(call.arena());
  call.require(assets.has_value(), kNotAValue);
  return assets->asValue();
}

}  // namespace perdix::plutus::builtins
