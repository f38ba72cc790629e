// The files of a disk whose names start with a prefix, as a disk of their own. A store's folder has no subfolders.
#pragma once

#include "store/disk.hpp"

namespace perdix::store {

class PrefixedDisk final : public Disk {
 public:
  PrefixedDisk(Disk& disk, std::string prefix) : disk_(disk), prefix_(std::move(prefix)) {}

  std::unique_ptr<File> open(const std::string& name) override { return disk_.open(prefix_ + name); }
  void remove(const std::string& name) override { disk_.remove(prefix_ + name); }
  std::vector<std::string> list() override {
    std::vector<std::string> names;
    for (const std::string& name : disk_.list()) {
      if (name.starts_with(prefix_)) names.push_back(name.substr(prefix_.size()));
    }
    return names;
  }

  /// None of the files may be open.
  void removeAll() {
    for (const std::string& name : list()) remove(name);
  }

 private:
  Disk& disk_;
  std::string prefix_;
};

}  // namespace perdix::store
