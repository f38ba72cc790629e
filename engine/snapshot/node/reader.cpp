#include "snapshot/node/reader.hpp"

#include "base/crc32.hpp"
#include "base/json.hpp"
#include "snapshot/node/sections.hpp"

namespace perdix::snapshot::node {
namespace {

constexpr size_t kMaxSmallFile = 4096;

const char* nameOf(File file) { return kFileNames[static_cast<size_t>(file)].data(); }

[[noreturn]] void throwMissing(std::string_view file) {
  throw FormatError(format("The snapshot is incomplete: it lacks its {} file.", file));
}

void expectChecksum(u64 stated, u32 found) {
  if (stated == found) return;
  throw FormatError(format("The snapshot is damaged: its checksum should be {}, but is {}.", stated, found));
}

}  // namespace

std::optional<File> fileNamed(std::string_view path) {
  for (const File file : {File::Meta, File::State, File::Tables, File::Tvar}) {
    if (path == nameOf(file)) return file;
  }
  return std::nullopt;
}

Reader::Reader(const Genesis& genesis, Scheduler& scheduler, LedgerSink& sink)
    : genesis_(genesis), scheduler_(scheduler), sink_(sink) {}

Reader::~Reader() = default;

void Reader::begin(File file) {
  endFile();
  if (!checksums_.emplace(file, 0).second) throw FormatError(format("The snapshot has two {} files.", nameOf(file)));
  file_ = file;
  if (file == File::Meta || file == File::Checksum) return;
  reading_ = std::make_unique<Reading>(genesis_, scheduler_, sink_, ItemStream(nameOf(file)));
  if (file == File::State || file == File::Whole) {
    reading_->isWhole = file == File::Whole;
    readStateFile(*reading_);
  } else {
    readTablesFile(*reading_, file == File::Tables ? IndexOrder::BigEndian : IndexOrder::LittleEndian);
  }
}

void Reader::feed(ByteView bytes) {
  if (!file_) throw Error(Fault::Input, "No file of the snapshot has begun.");
  if (reading_) {
    checksums_[*file_] = crc32(bytes, checksums_[*file_]);
    reading_->stream.feed(bytes);
  } else if (bytes.size() <= kMaxSmallFile - text_.size()) {
    text_ += asText(bytes);
  } else {
    throw FormatError(
        format("The snapshot's {} file is too large: it has over {} bytes.", nameOf(*file_), kMaxSmallFile));
  }
}

void Reader::endFile() {
  if (reading_) {
    reading_->stream.finish();
    assumesGenesisFunds_ |= reading_->isWhole && !reading_->hasOutputs;
  } else if (file_) {
    try {
      file_ == File::Meta ? readMeta() : readChecksum();
    } catch (const FormatError& error) {
      throw FormatError(format("The snapshot's {} file is damaged: {}", nameOf(*file_), error.what()));
    }
  }
  reading_.reset();
  text_.clear();
  file_.reset();
}

void Reader::readMeta() {
  const Json meta = Json::parse(text_);
  if (const std::string& backend = meta["backend"].string(); backend != "utxohd-mem") {
    throw Error(Fault::Unsupported,
                format("The snapshot keeps its outputs as \"{}\", and only \"utxohd-mem\" can be read. Convert it with "
                       "the node's snapshot-converter, or start from genesis.",
                       backend));
  }
  statedChecksum_ = meta["checksum"].unsignedInteger();
  const Json* version = meta.find("tablesCodecVersion");
  statesTablesVersion_ = version != nullptr;
  if (version != nullptr && version->unsignedInteger() != 1) {
    throw Error(Fault::Unsupported, format("The snapshot has version {} of the node's tables, and this app knows "
                                           "version 1. Update the app, or start from genesis.",
                                           version->unsignedInteger()));
  }
}

void Reader::readChecksum() {
  const std::string_view digits = std::string_view(text_).substr(0, text_.find_last_not_of(" \r\n") + 1);
  statedChecksum_ = readBigEndian(FixedBytes<4>::fromHex(digits));
}

void Reader::checkFolder() const {
  if (!has(File::Meta) || !statedChecksum_) throwMissing("meta");
  if (!has(File::Tables) && !has(File::Tvar)) throwMissing("tables");
  if (!has(File::State)) throwMissing("state");
  // The name of the file has already decided the order of the bytes in each output's index.
  if (has(File::Tables) != statesTablesVersion_ || has(File::Tvar) == statesTablesVersion_) {
    throw Error(Fault::Unsupported,
                "The snapshot has a layout that this version does not know: its meta file and its tables are from "
                "different versions of the node. Let the node write a new snapshot, or start from genesis.");
  }
  const u32 ofTables = checksums_.at(has(File::Tables) ? File::Tables : File::Tvar);
  expectChecksum(*statedChecksum_, crc32(asBytes(format("{}{}", checksums_.at(File::State), ofTables))));
}

void Reader::finish() {
  endFile();
  if (!has(File::Whole)) {
    checkFolder();
  } else if (statedChecksum_) {
    expectChecksum(*statedChecksum_, checksums_.at(File::Whole));
  }
  try {
    sink_.finish();
  } catch (const FormatError&) {
    if (assumesGenesisFunds_) throwStateAlone();
    throw;
  }
}

}  // namespace perdix::snapshot::node
