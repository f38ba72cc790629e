// The flat encoding, in which programs are a stream of bits. Terms, types and constants may nest as deep as the
// bytes allow, so each is read with a stack of its own.
#pragma once

#include "plutus/program.hpp"

namespace perdix::plutus {

/// Accepts every builtin and version: the limits of a language are checked on the result, which borrows nothing.
/// Throws `FormatError`.
std::unique_ptr<Program> decodeFlat(ByteView flat);

}  // namespace perdix::plutus
