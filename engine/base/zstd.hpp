// zstd frames, with a bound on what any of them can unpack to.
#pragma once

#include <vector>

#include "base/bytes.hpp"

namespace perdix::zstd {

bool startsWithFrame(ByteView bytes);

/// One frame that states its size.
Bytes compress(ByteView raw, int level);

/// Likewise, but it finds repeats up to 32 MiB apart, where the level alone would look back a few.
Bytes compressWidely(ByteView raw, int level);

/// What the frame at the start of `compressed` says that it unpacks to. Throws `FormatError` if it does not say, or
/// says more than `limit`.
size_t statedSize(ByteView compressed, size_t limit);

/// Unpacks any number of frames. Throws `FormatError` on damage, and as soon as the output passes `limit`.
Bytes decompress(ByteView compressed, size_t limit);

/// Unpacks one frame no further than it must for its first `size` bytes.
Bytes decompressFront(ByteView frame, size_t size);

struct Frame {
  ByteView compressed;
  size_t rawSize;
};

/// The frame at the start of `compressed`. It throws as `splitFrames` does.
Frame firstFrame(ByteView compressed, size_t frameLimit);

/// Finds the frames without unpacking them. Throws `FormatError` if one is cut short, does not state its size, or
/// states more than `frameLimit`.
std::vector<Frame> splitFrames(ByteView compressed, size_t frameLimit);

}  // namespace perdix::zstd
