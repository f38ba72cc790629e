// Plutus's own conformance suite and cost models.
#include "base/json.hpp"
#include "plutus/flat.hpp"
#include "plutus/machine.hpp"
#include "plutus/text.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::plutus;

namespace {

const std::map<std::string, Bytes>& suite() {
  static const auto files = test::sharedArchive("conformance/plutus-uplc.tar.zst");
  return files;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

/// A semantics variant's costs, as Plutus publishes them: by name.
class NamedCosts {
 public:
  explicit NamedCosts(const std::string& variant)
      : builtins_(Json::parse(asText(suite().at("cost-model/builtinCostModel" + variant + ".json")))),
        steps_(Json::parse(asText(suite().at("cost-model/cekMachineCosts" + variant + ".json")))) {}

  const Json& operator[](std::string_view name) const { return (name.starts_with("cek") ? steps_ : builtins_)[name]; }

  /// In the order that the chain has them.
  std::vector<i64> list(Language language) const {
    static const auto files = test::sharedArchive("ground-truth/protocol-parameters.tar.zst");
    std::vector<std::string> names =
        split(asText(files.at(format("cost-model-names/PlutusV{}.txt", static_cast<int>(language) + 1))), '\n');
    if (language == Language::V3) {
      // The list gives the remainder a minimum that Plutus, and mainnet's own values, give the quotient.
      std::erase(names, "remainderInteger-memory-arguments-minimum");
      names.emplace(std::find(names.begin(), names.end(), "quotientInteger-memory-arguments-slope"),
                    "quotientInteger-memory-arguments-minimum");
    }
    std::vector<i64> parameters;
    for (const std::string& name : names) {
      const Json* node = nullptr;
      for (const std::string& key : split(name, '-')) node = node ? &(*node)[key] : &(*this)[key];
      parameters.push_back(node->integer());
    }
    return parameters;
  }

 private:
  Json builtins_;
  Json steps_;
};

constexpr std::string_view kUnreadable = "parse/decode error";
constexpr std::string_view kFailure = "evaluation failure";

using Read = std::unique_ptr<Program> (*)(ByteView);

struct Result {
  std::string term;
  std::string budget;
};

Result run(Read read, ByteView input, const CostModel& costs) {
  try {
    const std::unique_ptr<Program> program = read(input);
    // The suite counts an unbound variable among the errors of reading.
    if (!program->isClosed) return {std::string(kUnreadable), std::string(kUnreadable)};
    Meter meter(std::nullopt);
    const std::string term = test::showResult(*program, costs, meter);
    return {term, format("({cpu: {}\n| mem: {}})", meter.spent().cpu, meter.spent().memory)};
  } catch (const FormatError&) {
    return {std::string(kUnreadable), std::string(kUnreadable)};
  } catch (const ScriptFailure&) {
    return {std::string(kFailure), std::string(kFailure)};
  }
}

/// Returns how many cases there were.
size_t runCases(const std::string& extension, Read read) {
  const CostModel costs(Language::V3, 11, NamedCosts("E").list(Language::V3));
  size_t cases = 0;
  for (const auto& [path, input] : suite()) {
    if (!path.ends_with(extension)) continue;
    const std::string& name = path;
    CAPTURE(name);
    const Result result = run(read, input, costs);
    const Bytes& expected = suite().at(path + ".expected");
    const bool isError = asText(expected) == kUnreadable || asText(expected) == kFailure;
    CHECK(result.term == (isError ? std::string(asText(expected)) : test::show(*read(expected))));
    const Bytes& budget = suite().at(path.substr(0, path.size() - extension.size()) + ".budget.expected");
    CHECK(result.budget == std::string(asText(budget)));
    ++cases;
  }
  return cases;
}

std::string typeOf(const Json& function) {
  const Json& arguments = function["arguments"];
  const Json* const inner = arguments.kind() == Json::Kind::Object ? arguments.find("model") : nullptr;
  return function["type"].string() + (inner ? " " + typeOf(*inner) : "");
}

void collectNumbers(const Json& node, const std::string& path, std::map<std::string, i64>& numbers) {
  if (node.kind() == Json::Kind::Number) numbers[path] = node.integer();
  if (node.kind() != Json::Kind::Object) return;
  for (const auto& [key, member] : node.members()) collectNumbers(member, format("{}-{}", path, key), numbers);
}

void checkFunction(const CostFunction& ours, const Json& theirs) {
  static const std::map<std::string, Shape> shapes{
      {"constant_cost", Shape::Constant},
      {"linear_in_x", Shape::LinearInX},
      {"linear_in_y", Shape::LinearInY},
      {"linear_in_z", Shape::LinearInZ},
      {"linear_in_u", Shape::LinearInU},
      {"added_sizes", Shape::AddedSizes},
      {"multiplied_sizes", Shape::MultipliedSizes},
      {"min_size", Shape::MinSize},
      {"max_size", Shape::MaxSize},
      {"linear_in_max_yz", Shape::LinearInMaxYZ},
      {"literal_in_y_or_linear_in_z", Shape::LiteralInYOrLinearInZ},
      {"subtracted_sizes", Shape::SubtractedSizes},
      {"linear_in_y2", Shape::LinearInYWithUnusedMinimum},
      {"linear_on_diagonal", Shape::LinearOnDiagonal},
      {"const_above_diagonal multiplied_sizes", Shape::ProductBelowDiagonal},
      {"above_and_below_diagonal multiplied_sizes", Shape::SymmetricProduct},
      {"linear_in_y_and_z", Shape::LinearInYAndZ},
      {"quadratic_in_x", Shape::QuadraticInX},
      {"quadratic_in_y", Shape::QuadraticInY},
      {"quadratic_in_z", Shape::QuadraticInZ},
      {"exp_mod_cost", Shape::ExpMod},
      {"const_above_diagonal linear_in_x_and_y", Shape::LinearBelowDiagonal},
      {"with_interaction_in_x_and_y", Shape::Interaction},
      {"const_above_diagonal quadratic_in_x_and_y", Shape::QuadraticBelowDiagonal},
      {"above_and_below_diagonal quadratic_in_x_and_y", Shape::SymmetricQuadratic},
  };
  CHECK(ours.shape == shapes.at(typeOf(theirs)));

  // A function's parameters are in alphabetical order, but for those of `unionValue`.
  std::map<std::string, i64> numbers;
  collectNumbers(theirs, "", numbers);
  std::array<i64, 8> expected{};
  std::transform(numbers.begin(), numbers.end(), expected.begin(), [](const auto& entry) { return entry.second; });
  if (ours.shape == Shape::Interaction) std::swap(expected[1], expected[2]);
  CHECK(ours.parameters == expected);
}

}  // namespace

TEST_CASE("every conformance case gives its result and its exact budget, from text") {
  NEEDS_SHARED_DATA();
  CHECK(runCases(".uplc", [](ByteView text) { return test::parseProgram(asText(text)); }) == 1004);
}

TEST_CASE("every conformance case gives its result and its exact budget, from flat") {
  NEEDS_SHARED_DATA();
  CHECK(runCases(".flat", decodeFlat) == 901);
}

TEST_CASE("each language and protocol version reads its parameters as Plutus's semantics variant does") {
  NEEDS_SHARED_DATA();
  struct Row {
    Language language;
    unsigned protocol;
    std::string variant;
  };
  for (const Row& row : {Row{Language::V1, 5, "A"}, Row{Language::V2, 8, "A"}, Row{Language::V1, 9, "B"},
                         Row{Language::V2, 10, "B"}, Row{Language::V3, 9, "C"}, Row{Language::V3, 10, "C"},
                         Row{Language::V1, 11, "D"}, Row{Language::V2, 11, "D"}, Row{Language::V3, 11, "E"}}) {
    CAPTURE(row.variant);
    const NamedCosts named(row.variant);
    const CostModel costs(row.language, row.protocol, named.list(row.language));
    for (size_t tag = 0; tag < kBuiltinCount; ++tag) {
      const std::string name(kSignatures[tag].name);
      CAPTURE(name);
      checkFunction(costs.of(static_cast<Builtin>(tag)).cpu, named[name]["cpu"]);
      checkFunction(costs.of(static_cast<Builtin>(tag)).memory, named[name]["memory"]);
    }
    size_t step = 0;
    for (const char* name :
         {"Var", "Const", "Lam", "Delay", "Builtin", "Apply", "Force", "Constr", "Case", "Startup"}) {
      const Json& cost = named[format("cek{}Cost", name)];
      CHECK(costs.of(static_cast<Step>(step++)) ==
            Budget{cost["exBudgetCPU"].integer(), cost["exBudgetMemory"].integer()});
    }
  }
}
