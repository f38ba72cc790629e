// Unpacks zstd data that is too large to hold.
#pragma once

#include <functional>
#include <memory>

#include "base/bytes.hpp"

struct ZSTD_DCtx_s;

namespace perdix::zstd {

/// It keeps the window that a frame asks for, which the library limits to 128 MiB.
class Unpacker {
 public:
  Unpacker();

  /// The next bytes of any number of frames, cut anywhere. `take` gets what they unpack to, at most 1 MiB at a time.
  /// Throws `FormatError` on damage.
  void feed(ByteView packed, const std::function<void(ByteView)>& take);
  /// False if the bytes so far end inside a frame.
  bool isBetweenFrames() const { return betweenFrames_; }

 private:
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> context_;
  Bytes buffer_ = Bytes(1 << 20);
  bool betweenFrames_ = true;
};

}  // namespace perdix::zstd
