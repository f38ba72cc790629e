#include "plutus/script_cache.hpp"

#include <unordered_map>
#include <utility>

#include "cbor/reader.hpp"
#include "plutus/compiler.hpp"
#include "plutus/flat.hpp"

namespace perdix::plutus {
namespace {

/// Scripts by a fast hash of their bytes. When the young generation is full it replaces the old one, so what is in use
/// stays.
class Generations {
 public:
  static Generations& instance() {
    static Generations generations;
    return generations;
  }

  std::shared_ptr<CachedScript> find(u64 key) {
    const std::lock_guard lock(mutex_);
    if (const auto entry = young_.find(key); entry != young_.end()) return entry->second.script;
    const auto entry = old_.extract(key);
    if (entry.empty()) return nullptr;
    keep(key, entry.mapped());
    return entry.mapped().script;
  }

  void add(u64 key, const std::shared_ptr<CachedScript>& script) {
    const std::lock_guard lock(mutex_);
    remove(key);
    keep(key, {script, kEntrySize + script->serialised().size()});
  }

  /// Records that a script now takes so much memory, if it is still here.
  void resize(u64 key, const CachedScript* script, size_t size) {
    const std::lock_guard lock(mutex_);
    const Entry entry = remove(key);
    if (entry.script) keep(key, {entry.script, entry.script.get() == script ? kEntrySize + size : entry.size});
  }

 private:
  static constexpr size_t kGenerationSize = size_t{24} << 20;
  /// With an allowance for the table's node and the allocator's overhead.
  static constexpr size_t kEntrySize = sizeof(CachedScript) + 128;

  struct Entry {
    std::shared_ptr<CachedScript> script;
    size_t size = 0;
  };

  Entry remove(u64 key) {
    if (const auto entry = old_.extract(key)) return entry.mapped();
    const auto entry = young_.extract(key);
    if (entry.empty()) return {};
    youngSize_ -= entry.mapped().size;
    return entry.mapped();
  }

  void keep(u64 key, const Entry& entry) {
    if (entry.size > kGenerationSize) return;
    if (youngSize_ + entry.size > kGenerationSize) {
      old_ = std::exchange(young_, {});
      youngSize_ = 0;
    }
    young_[key] = entry;
    youngSize_ += entry.size;
  }

  std::mutex mutex_;
  std::unordered_map<u64, Entry> young_;
  std::unordered_map<u64, Entry> old_;
  size_t youngSize_ = 0;
};

DecodedScript decodeScript(ByteView serialised) {
  try {
    cbor::Reader in(serialised);
    return {decodeFlat(in.bytes()), !in.atEnd()};
  } catch (const FormatError&) {
    return {};
  }
}

}  // namespace

std::shared_ptr<CachedScript> CachedScript::of(ByteView serialised) {
  // Comparing the bytes confirms a hit, and costs less than a cryptographic hash would.
  const u64 key = checksum(serialised);
  if (auto known = Generations::instance().find(key); known && equal(known->serialised_, serialised)) return known;
  auto script = std::make_shared<CachedScript>(serialised, key);
  Generations::instance().add(key, script);
  return script;
}

chain::ScriptHash CachedScript::hash(chain::ScriptLanguage language) {
  const std::lock_guard lock(mutex_);
  if (!hash_ || hash_->first != language) hash_ = {language, chain::Script{language, serialised_}.hash()};
  return hash_->second;
}

const DecodedScript& CachedScript::decoded() {
  const std::lock_guard lock(mutex_);
  if (!decoded_) {
    decoded_ = decodeScript(serialised_);
    reportSize();
  }
  return *decoded_;
}

std::shared_ptr<const Code> CachedScript::code(const StepPrices& prices) {
  const std::lock_guard lock(mutex_);
  if (!code_ || code_->prices != prices) {
    code_ = compile(*decoded_->program, prices);
    reportSize();
  }
  return code_;
}

void CachedScript::reportSize() const {
  const size_t program = decoded_->program ? decoded_->program->memoryUsed() : 0;
  Generations::instance().resize(key_, this, serialised_.size() + program + (code_ ? code_->memoryUsed() : 0));
}

}  // namespace perdix::plutus
