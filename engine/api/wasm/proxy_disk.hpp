// The disk of the WASM build. The host owns every file handle (workers/engine/disk.ts), because Firefox allows a file
// only one. A thread posts its operation and sleeps, and the host reads or writes the thread's buffer in place.
#pragma once

#include "store/disk.hpp"

namespace perdix::api {

class ProxyDisk final : public store::Disk {
 public:
  std::unique_ptr<store::File> open(const std::string& name) override;
  void remove(const std::string& name) override;
  std::vector<std::string> list() override;
};

}  // namespace perdix::api
