#include "plutus/script.hpp"

#include "plutus/machine.hpp"
#include "plutus/script_cache.hpp"
#include "plutus/well_formed.hpp"

namespace perdix::plutus {
namespace {

// From protocol 11.
constexpr size_t kMaxConstrFields = 1024;
constexpr size_t kMaxTypeTags = 32;

/// Most scripts take more memory than this, so their arenas need not start smaller.
constexpr size_t kFirstBlock = 65536;

bool isAllowed(const DecodedScript& script, Language language, unsigned protocol) {
  if (!script.program) return false;
  const Program& program = *script.program;
  if (!has(protocol, availability(language))) return false;
  if (language >= Language::V3 && script.hasTrailingBytes) return false;
  if (has(protocol, feature::kBoundedOperands) &&
      (program.mostFields > kMaxConstrFields || program.mostTypeTags > kMaxTypeTags)) {
    return false;
  }
  for (size_t tag = 0; tag < kBuiltinCount; ++tag) {
    if (program.builtins[tag] && !has(protocol, availability(static_cast<Builtin>(tag), language))) return false;
  }
  return true;
}

/// Unlike the other limits, this one is checked in phase 2.
bool isAvailable(const Version& version, Language language, unsigned protocol) {
  return version == kFirstVersion ||
         (version == kSumsOfProducts && (language >= Language::V3 || has(protocol, feature::kUniformLanguages)));
}

}  // namespace

bool isWellFormed(Language language, unsigned protocolMajor, ByteView script) {
  return isAllowed(CachedScript::of(script)->decoded(), language, protocolMajor);
}

chain::ScriptHash hashOf(const chain::Script& script) {
  return script.language == chain::ScriptLanguage::Native ? script.hash()
                                                          : CachedScript::of(script.bytes)->hash(script.language);
}

PreparedScript::PreparedScript(ByteView script, const CostModel& costs)
    : costs_(costs), cached_(CachedScript::of(script)) {
  const DecodedScript& decoded = cached_->decoded();
  if (!isAllowed(decoded, costs.language(), costs.protocolMajor())) {
    defect_ = "it is not well formed";
  } else if (!isAvailable(decoded.program->version, costs.language(), costs.protocolMajor())) {
    defect_ = "its version of Plutus Core is not available";
  } else {
    code_ = cached_->code(costs.steps());
  }
}

Outcome PreparedScript::run(Elements arguments, Budget limit) const {
  if (!code_) return {{}, defect_};
  Arena arena(kFirstBlock);
  Meter meter(limit);
  try {
    const Value result = evaluate(*code_, arguments, costs_, meter, arena);
    if (costs_.language() >= Language::V3 && !result.is(Kind::Unit)) return {meter.spent(), "it did not return unit"};
    return {meter.spent(), {}};
  } catch (const ScriptFailure& failure) {
    return {meter.spent(), failure.what()};
  }
}

}  // namespace perdix::plutus
