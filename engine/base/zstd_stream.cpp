#include "base/zstd_stream.hpp"

#include <zstd.h>

#include "base/error.hpp"

namespace perdix::zstd {

Unpacker::Unpacker() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

void Unpacker::feed(ByteView packed, const std::function<void(ByteView)>& take) {
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  // When the buffer is full, the library may have more to give although it has read all of the input.
  for (bool mayHaveMore = false; mayHaveMore || input.pos < input.size;) {
    ZSTD_outBuffer output{buffer_.data(), buffer_.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &output, &input);
    if (ZSTD_isError(result))
      throw FormatError(format("The archive is damaged: zstd cannot unpack it ({}).", ZSTD_getErrorName(result)));
    betweenFrames_ = result == 0;
    mayHaveMore = output.pos == output.size && !betweenFrames_;
    if (output.pos > 0) take(ByteView(buffer_).first(output.pos));
  }
}

}  // namespace perdix::zstd
