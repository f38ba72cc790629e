#include "devtools/node_snapshot/folder_writer.hpp"

#include "base/crc32.hpp"
#include "base/json.hpp"
#include "devtools/node_snapshot/pack_output.hpp"
#include "devtools/node_snapshot/writing.hpp"

namespace perdix::snapshot::node {
namespace {

constexpr size_t kWrittenAtOnce = 1 << 20;

}  // namespace

FolderWriter::FolderWriter(const Genesis& genesis, Append append) : genesis_(genesis), append_(std::move(append)) {
  out_.array(1).begin(cbor::Type::Map);
}

void FolderWriter::take(Part part, ByteView key, ByteView value) {
  if (part != Part::Outputs) return rows_.put(part, key, value);
  const auto [ref, output] = decodeRow<Part::Outputs>(key, value);
  out_.bytes(packOutRef(ref)).bytes(packOutput(output));
  drain(File::Tables, kWrittenAtOnce);
}

void FolderWriter::end() {
  out_.end();
  drain(File::Tables, 0);
  Writing writing{genesis_, rows_, [this] { drain(File::State, kWrittenAtOnce); }, out_};
  writeStateFile(writing);
  drain(File::State, 0);

  const u32 checksum = crc32(asBytes(format("{}{}", checksums_[File::State], checksums_[File::Tables])));
  const Json meta = Json::object({{"backend", "utxohd-mem"}, {"checksum", checksum}, {"tablesCodecVersion", 1}});
  append_(File::Meta, asBytes(meta.dump()));
}

void FolderWriter::drain(File file, size_t least) {
  if (out_.view().size() < least) return;
  checksums_[file] = crc32(out_.view(), checksums_[file]);
  append_(file, out_.view());
  out_.clear();
}

}  // namespace perdix::snapshot::node
