#include "plutus/cost_model.hpp"

#include <mutex>
#include <variant>

namespace perdix::plutus {
namespace {

/// Costs saturate.
struct Cost {
  Cost(i64 number) : value(number) {}
  friend Cost operator+(Cost a, Cost b) { return saturatingAdd(a.value, b.value); }
  friend Cost operator*(Cost a, Cost b) { return saturatingMultiply(a.value, b.value); }

  i64 value;
};

i64 linear(Cost intercept, Cost slope, Cost size) { return (intercept + slope * size).value; }

i64 quadratic(const std::array<i64, 8>& c, Cost size) { return (c[0] + c[1] * size + c[2] * size * size).value; }

i64 quadratic(const std::array<i64, 8>& parameters, Cost x, Cost y) {
  const auto& [constant, c00, c01, c02, c10, c11, c20, minimum] = parameters;
  return std::max(minimum, (c00 + c10 * x + c01 * y + c20 * x * x + c11 * x * y + c02 * y * y).value);
}

/// `Shape` lists the shapes in order of this number.
size_t parameterCount(Shape shape) {
  if (shape == Shape::Constant) return 1;
  if (shape <= Shape::LiteralInYOrLinearInZ) return 2;
  if (shape <= Shape::ExpMod) return 3;
  return shape <= Shape::Interaction ? 4 : 8;
}

struct Shapes {
  Shape cpu;
  Shape memory;
};

constexpr Shapes kShapesOfVariantB[] = {
#define PERDIX_SHAPES(name, forces, arguments, cpu, memory) {Shape::cpu, Shape::memory},
    PERDIX_PLUTUS_BUILTINS(PERDIX_SHAPES)
#undef PERDIX_SHAPES
};

Shapes shapesOf(Builtin builtin, Language language, unsigned protocol) {
  Shapes shapes = kShapesOfVariantB[tagOf(builtin)];
  if (has(protocol, feature::kSemanticsVariantA)) {
    if (builtin == Builtin::multiplyInteger) shapes.cpu = Shape::AddedSizes;
    if (builtin == Builtin::verifyEd25519Signature) shapes.cpu = Shape::LinearInZ;
  }
  if (builtin < Builtin::divideInteger || builtin > Builtin::modInteger) return shapes;

  const bool revised = has(protocol, feature::kRevisedBuiltinCosts);
  const bool symmetric = revised && (builtin == Builtin::divideInteger || builtin == Builtin::modInteger);
  const bool givesRemainder = builtin == Builtin::remainderInteger || builtin == Builtin::modInteger;
  if (language == Language::V3) {
    shapes.cpu = symmetric ? Shape::SymmetricQuadratic : Shape::QuadraticBelowDiagonal;
    if (givesRemainder) shapes.memory = Shape::LinearInY;
  } else {
    if (symmetric) shapes.cpu = Shape::SymmetricProduct;
    if (givesRemainder && revised) shapes.memory = Shape::LinearInYWithUnusedMinimum;
  }
  return shapes;
}

/// The order in which a language's parameters price steps and builtins. Each list began in alphabetical order, and
/// grew at the end with every batch of builtins that the language gained.
class Layout {
 public:
  struct Entry {
    std::string_view name;
    std::variant<Step, Builtin> priced;
  };

  explicit Layout(Language language) {
    using enum Builtin;
    entries_ = {{"cekApplyCost", Step::Apply},     {"cekBuiltinCost", Step::Builtin}, {"cekConstCost", Step::Constant},
                {"cekDelayCost", Step::Delay},     {"cekForceCost", Step::Force},     {"cekLamCost", Step::Lambda},
                {"cekStartupCost", Step::Startup}, {"cekVarCost", Step::Variable}};
    add(addInteger, language == Language::V1 ? mkNilPairData : verifySchnorrSecp256k1Signature);
    sortFrom(0);
    if (language == Language::V1) add(serialiseData, verifySchnorrSecp256k1Signature);
    if (language == Language::V2) add(integerToByteString, byteStringToInteger);
    entries_.push_back({"cekConstrCost", Step::Constr});
    entries_.push_back({"cekCaseCost", Step::Case});
    const size_t firstOfBls = entries_.size();
    add(bls12_381_G1_add, bls12_381_finalVerify);
    sortFrom(firstOfBls);
    add(keccak_256, blake2b_224);
    if (language != Language::V2) add(integerToByteString, byteStringToInteger);
    add(andByteString, scaleValue);
  }

  static const std::vector<Entry>& of(Language language) {
    static const Layout layouts[] = {Layout(Language::V1), Layout(Language::V2), Layout(Language::V3)};
    return layouts[static_cast<size_t>(language)].entries_;
  }

 private:
  void add(Builtin first, Builtin last) {
    for (size_t tag = tagOf(first); tag <= tagOf(last); ++tag) {
      entries_.push_back({kSignatures[tag].name, static_cast<Builtin>(tag)});
    }
  }

  void sortFrom(size_t first) {
    const auto section = std::span(entries_).subspan(first);
    std::sort(section.begin(), section.end(), [](const Entry& a, const Entry& b) { return a.name < b.name; });
  }

  std::vector<Entry> entries_;
};

}  // namespace

i64 CostFunction::operator()(const Sizes& sizes) const {
  const auto [x, y, z, u] = sizes;
  const std::array<i64, 8>& p = parameters;
  switch (shape) {
    case Shape::Constant: break;
    case Shape::LinearInX: return linear(p[0], p[1], x);
    case Shape::LinearInY: return linear(p[0], p[1], y);
    case Shape::LinearInZ: return linear(p[0], p[1], z);
    case Shape::LinearInU: return linear(p[0], p[1], u);
    case Shape::AddedSizes: return linear(p[0], p[1], Cost(x) + y);
    case Shape::MultipliedSizes: return linear(p[0], p[1], Cost(x) * y);
    case Shape::MinSize: return linear(p[0], p[1], std::min(x, y));
    case Shape::MaxSize: return linear(p[0], p[1], std::max(x, y));
    case Shape::LinearInMaxYZ: return linear(p[0], p[1], std::max(y, z));
    case Shape::LiteralInYOrLinearInZ: return y != 0 ? y : linear(p[0], p[1], z);
    case Shape::SubtractedSizes: return linear(p[0], p[2], std::max(p[1], x - y));
    case Shape::LinearInYWithUnusedMinimum: return linear(p[0], p[2], y);
    case Shape::LinearOnDiagonal: return x != y ? p[0] : linear(p[1], p[2], x);
    case Shape::ProductBelowDiagonal: return x < y ? p[0] : linear(p[1], p[2], Cost(x) * y);
    case Shape::SymmetricProduct: return linear(p[1], p[2], Cost(x) * y);
    case Shape::LinearInYAndZ: return (p[0] + (Cost(p[1]) * y + Cost(p[2]) * z)).value;
    case Shape::QuadraticInX: return quadratic(p, x);
    case Shape::QuadraticInY: return quadratic(p, y);
    case Shape::QuadraticInZ: return quadratic(p, z);
    case Shape::ExpMod: {
      const Cost reduced = p[0] + Cost(p[1]) * y * z + Cost(p[2]) * y * z * z;
      return x <= z ? reduced.value : (reduced + (reduced.value >> 1)).value;
    }
    case Shape::LinearBelowDiagonal: return x < y ? p[0] : (p[1] + (Cost(p[2]) * x + Cost(p[3]) * y)).value;
    case Shape::Interaction: return (Cost(p[1]) * x + Cost(p[2]) * y + p[3] * (Cost(x) * y) + p[0]).value;
    case Shape::QuadraticBelowDiagonal: return x < y ? p[0] : quadratic(p, x, y);
    case Shape::SymmetricQuadratic: return quadratic(p, std::max(x, y), std::min(x, y));
  }
  return p[0];
}

CostModel::CostModel(Language language, unsigned protocolMajor, std::span<const i64> parameters)
    : language_(language), protocolMajor_(protocolMajor) {
  size_t used = 0;
  const auto next = [&] { return used < parameters.size() ? parameters[used++] : kMaxCost; };
  const auto nextFunction = [&](Shape shape) {
    CostFunction function{shape, {}};
    std::generate_n(function.parameters.begin(), parameterCount(shape), next);
    return function;
  };
  for (const Layout::Entry& entry : Layout::of(language)) {
    if (const Builtin* builtin = std::get_if<Builtin>(&entry.priced)) {
      const Shapes shapes = shapesOf(*builtin, language, protocolMajor);
      builtins_[tagOf(*builtin)] = {nextFunction(shapes.cpu), nextFunction(shapes.memory)};
      small_[tagOf(*builtin)] = of(*builtin)({1, 1, 1, 1});
    } else {
      steps_[static_cast<size_t>(std::get<Step>(entry.priced))] = {next(), next()};
    }
  }
}

std::shared_ptr<const CostModel> CostModel::shared(Language language, unsigned protocolMajor,
                                                   std::span<const i64> parameters) {
  struct Entry {
    std::vector<i64> parameters;
    std::shared_ptr<const CostModel> model;
  };
  static std::mutex mutex;
  static std::array<Entry, 8> entries;
  static size_t made = 0;

  const std::lock_guard lock(mutex);
  for (const auto& [known, model] : entries) {
    const bool sameVariant = model && model->language_ == language && model->protocolMajor_ == protocolMajor;
    if (sameVariant && std::ranges::equal(known, parameters)) return model;
  }
  Entry& oldest = entries[made++ % entries.size()];
  oldest = {{parameters.begin(), parameters.end()}, std::make_shared<CostModel>(language, protocolMajor, parameters)};
  return oldest.model;
}

}  // namespace perdix::plutus
