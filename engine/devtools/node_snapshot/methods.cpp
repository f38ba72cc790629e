#include "base/zstd.hpp"
#include "devtools/devtools.hpp"
#include "devtools/node_snapshot/folder_writer.hpp"

namespace perdix::api {
namespace {

Json writeNodeSnapshot(Call& call) {
  using snapshot::node::File;
  store::Disk& disk = call.context.disk;
  const chain::Genesis genesis = chain::parseGenesis(networkFiles(call.params));
  std::map<File, std::unique_ptr<store::File>> files;
  for (const char* name : {"meta", "state", "tables"})
    (files[snapshot::node::fileNamed(name).value()] = disk.open(name))->truncate(0);
  snapshot::node::FolderWriter writer(
      genesis, [&files](File file, ByteView bytes) { files[file]->write(files[file]->size(), bytes); });

  snapshot::FileReader reader(writer);
  const std::unique_ptr<store::File> ours = disk.open(call.params["from"].string());
  Bytes piece;
  for (u64 offset = 0, size = ours->size(); offset < size; offset += piece.size()) {
    piece.resize(static_cast<size_t>(std::min<u64>(size - offset, 1 << 20)));
    ours->read(offset, piece);
    reader.feed(piece);
  }
  return Json::object({{"digest", toHex(reader.finish().whole)}});
}

Json compressFrame(Call& call) {
  call.output = zstd::compress(call.input, static_cast<int>(call.params["level"].unsignedInteger()));
  return Json::object();
}

constexpr Method kNodeSnapshotMethods[] = {
    {"writeNodeSnapshot", Method::Lane::Driver, writeNodeSnapshot},
    {"zstd", Method::Lane::Pool, compressFrame},
};

}  // namespace

std::span<const Method> nodeSnapshotMethods() { return kNodeSnapshotMethods; }

}  // namespace perdix::api
