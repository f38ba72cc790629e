// Block streams and networks from the shared data, for the tests of the chain and of Byron's rules.
#pragma once

#include "base/json.hpp"
#include "cbor/reader.hpp"
#include "chain/genesis.hpp"
#include "support/test.hpp"

namespace perdix::test {

constexpr u64 kPublicByronEpochSlots = 21600;

inline std::vector<ByteView> itemsOf(ByteView stream) {
  std::vector<ByteView> items;
  for (cbor::Reader in(stream); !in.atEnd();) items.push_back(in.skip());
  return items;
}

/// `read` gives a file of the node folder by its name.
inline chain::NetworkFiles networkFilesFrom(const std::function<Bytes(const std::string&)>& read) {
  const auto text = [&read](const std::string& name) { return std::string(asText(read(name))); };
  const std::string config = text("config.json");
  const Json names = Json::parse(config);
  return {config, text(names["ByronGenesisFile"].string()), text(names["ShelleyGenesisFile"].string()),
          text(names["AlonzoGenesisFile"].string()), text(names["ConwayGenesisFile"].string())};
}

inline chain::NetworkFiles sharedNetworkFiles(const std::string& folder) {
  return networkFilesFrom([&folder](const std::string& name) { return sharedFile("chains/" + folder + "/" + name); });
}

}  // namespace perdix::test
