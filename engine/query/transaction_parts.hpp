// What the view of a transaction in the chain shares with the check of one that is not there yet.
#pragma once

#include "base/json.hpp"
#include "query/owner.hpp"
#include "rules/rules.hpp"

namespace perdix::query {

Json describeOutRef(const OutRef& ref);
/// `viewer` may be null.
Json describeOutput(const OutRef& ref, const Output& output, const Genesis& genesis, const Owner* viewer);
/// Adds `cbor` if the output has a datum or a script, and `scriptSize` if it has a script.
void addAttachments(Json& json, const Output& output);
/// The datums among a transaction's witnesses, by their hashes.
using Datums = std::map<Hash32, ByteView>;
Datums datumsOf(const Tx& tx);
/// Adds `datumHash` if the output has one, and `datum` if that is inline or among `datums`.
void addDatum(Json& json, const Output& output, const Datums& datums);
Json describeCertificate(const Certificate& certificate, const Genesis& genesis);
Json describeWithdrawals(const Tx& tx, const Owner* viewer);
Json describeUnits(const ExUnits& units);
Json describeScriptRuns(std::span<const rules::ScriptRun> runs);
/// Adds `metadata` and `message`, if it has them.
void addMetadata(Json& json, const Tx& tx);
/// What the transaction's own bytes say, whatever the chain makes of it. Not for Byron.
Json describeStated(const Tx& tx, const Genesis& genesis);

/// Empty if it never expires.
std::optional<Slot> firstInvalidSlot(const Tx& tx);

}  // namespace perdix::query
