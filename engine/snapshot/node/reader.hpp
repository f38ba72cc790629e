// Reads a ledger snapshot of the Haskell node into a sink. docs/internals/node-snapshots.md has the layouts.
#pragma once

#include <memory>

#include "base/scheduler.hpp"
#include "chain/genesis.hpp"
#include "snapshot/ledger_sink.hpp"

namespace perdix::snapshot::node {

enum class File : u8 {
  Meta,
  State,
  Tables,    ///< `tables`, from node 10.7.
  Tvar,      ///< `tables/tvar`, up to node 10.6.
  Whole,     ///< The snapshot that is one file, up to node 10.3.
  Checksum,  ///< Beside a snapshot that is one file, with `.checksum` added to its name.
};

/// What messages and calls name them, in the order of `File`. The files of a folder go by their paths.
constexpr std::string_view kFileNames[] = {"meta", "state", "tables", "tables/tvar", "ledger", "checksum"};

/// By its path inside the snapshot's folder. Empty for a file that is not needed.
std::optional<File> fileNamed(std::string_view path);

struct Reading;

/// It takes the files one after another, in any order. With `meta` first, another kind of snapshot is refused before
/// anything else is read. Its methods throw an `Error` that names the cause, and it cannot be used after that.
class Reader {
 public:
  /// The supply and the stake are checked only if `sink` includes `Checks`.
  Reader(const chain::Genesis& genesis, Scheduler& scheduler, LedgerSink& sink);
  ~Reader();

  /// Ends the file before it, if there is one.
  void begin(File file);
  /// That file's next bytes, cut anywhere.
  void feed(ByteView bytes);
  /// Checks that the files are complete and have their checksum. Only then does it finish the sink.
  void finish();

 private:
  void endFile();
  void readMeta();
  void readChecksum();
  void checkFolder() const;
  bool has(File file) const { return checksums_.contains(file); }

  const chain::Genesis& genesis_;
  Scheduler& scheduler_;
  LedgerSink& sink_;

  std::optional<File> file_;
  /// For a large file. A small one is gathered in `text_`.
  std::unique_ptr<Reading> reading_;
  std::string text_;

  /// The CRC-32 of each file that has begun.
  std::map<File, u32> checksums_;
  std::optional<u64> statedChecksum_;
  bool statesTablesVersion_ = false;
  bool assumesGenesisFunds_ = false;
};

}  // namespace perdix::snapshot::node
