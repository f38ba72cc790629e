// The part of Plutus that phase 1 needs.
#pragma once

#include "chain/output.hpp"
#include "plutus/language.hpp"

namespace perdix::plutus {

/// Whether the ledger can deserialise a script, and the language and protocol version allow all that it holds.
/// `script` is what gets hashed after the language's tag: a CBOR byte string around a flat-encoded program.
/// The decoded program is cached, so that running it later costs no second decoding. Thread-safe.
bool isWellFormed(Language language, unsigned protocolMajor, ByteView script);

/// The same as `script.hash()`, but a Plutus script that is in the cache is only compared, not hashed. Thread-safe.
chain::ScriptHash hashOf(const chain::Script& script);

}  // namespace perdix::plutus
