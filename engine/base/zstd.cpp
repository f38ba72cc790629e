#include "base/zstd.hpp"

#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"

namespace perdix::zstd {
namespace {

size_t checked(size_t result) {
  if (ZSTD_isError(result)) throw FormatError(format("damaged zstd data ({})", ZSTD_getErrorName(result)));
  return result;
}

[[noreturn]] void throwTooLarge(size_t limit) {
  throw FormatError(format("zstd data that unpacks to more than the limit of {} bytes", limit));
}

ZSTD_DCtx* decompressor() {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only);
  return context.get();
}

}  // namespace

bool startsWithFrame(ByteView bytes) { return asText(bytes).starts_with("\x28\xb5\x2f\xfd"); }

Bytes compress(ByteView raw, int level) {
  Bytes out(ZSTD_compressBound(raw.size()));
  out.resize(checked(ZSTD_compress(out.data(), out.size(), raw.data(), raw.size(), level)));
  out.shrink_to_fit();
  return out;
}

Bytes compressWidely(ByteView raw, int level) {
  constexpr int kWindowLog = 25;
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level));
  checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, kWindowLog));
  Bytes out(ZSTD_compressBound(raw.size()));
  out.resize(checked(ZSTD_compress2(context.get(), out.data(), out.size(), raw.data(), raw.size())));
  out.shrink_to_fit();
  return out;
}

size_t statedSize(ByteView compressed, size_t limit) {
  const u64 stated = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  if (stated == ZSTD_CONTENTSIZE_UNKNOWN || stated == ZSTD_CONTENTSIZE_ERROR)
    throw FormatError("a zstd frame that states no size");
  if (stated > limit) throwTooLarge(limit);
  return static_cast<size_t>(stated);
}

Bytes decompress(ByteView compressed, size_t limit) {
  const u64 stated = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  const bool known = stated != ZSTD_CONTENTSIZE_UNKNOWN && stated != ZSTD_CONTENTSIZE_ERROR;
  if (known && stated > limit) throwTooLarge(limit);

  ZSTD_DCtx* const context = decompressor();
  Bytes out(known ? static_cast<size_t>(stated) : 0);
  ZSTD_inBuffer input{compressed.data(), compressed.size(), 0};
  size_t filled = 0;
  while (true) {
    ZSTD_outBuffer output{out.data(), out.size(), filled};
    const bool frameEnded = checked(ZSTD_decompressStream(context, &output, &input)) == 0;
    filled = output.pos;
    if (filled > limit) throwTooLarge(limit);
    if (frameEnded && input.pos == input.size) break;
    if (filled == out.size()) {
      out.resize(std::min(limit + 1, std::max<size_t>(2 * filled, 1 << 16)));
    } else if (input.pos == input.size) {
      throw FormatError("zstd data that is cut short");
    }
  }
  out.resize(filled);
  return out;
}

Bytes decompressFront(ByteView frame, size_t size) {
  ZSTD_DCtx* const context = decompressor();
  Bytes out(size);
  ZSTD_inBuffer input{frame.data(), frame.size(), 0};
  for (ZSTD_outBuffer output{out.data(), size, 0}; output.pos < size;) {
    const bool frameEnded = checked(ZSTD_decompressStream(context, &output, &input)) == 0;
    if (output.pos < size && (frameEnded || input.pos == input.size)) throw FormatError("zstd data that is cut short");
  }
  return out;
}

Frame firstFrame(ByteView compressed, size_t frameLimit) {
  const size_t size = checked(ZSTD_findFrameCompressedSize(compressed.data(), compressed.size()));
  const size_t rawSize = statedSize(compressed.first(size), frameLimit);
  if (rawSize == 0) throw FormatError("a zstd frame that states no size");
  return {compressed.first(size), rawSize};
}

std::vector<Frame> splitFrames(ByteView compressed, size_t frameLimit) {
  std::vector<Frame> frames;
  while (!compressed.empty()) {
    frames.push_back(firstFrame(compressed, frameLimit));
    compressed = compressed.subspan(frames.back().compressed.size());
  }
  return frames;
}

}  // namespace perdix::zstd
