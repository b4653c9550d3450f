#pragma once

#include <unistd.h>

#include <csignal>
#include <sstream>

#include "bench/qualify/platform.hpp"
#include "bench/tests/support/cpu_rig.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::test {

/// GPUs for `qualify`, of which STAND_IN_GPUS has a word for each: "sound", "slow", "crowded" or "closed", or
/// for what it does in its 300th launch, "faults", "hangs", "dies" or "interrupts".
class StandInGpus final : public Platform {
 public:
  StandInGpus() {
    const char* const setting = std::getenv("STAND_IN_GPUS");
    std::istringstream words(setting == nullptr ? "" : setting);
    for (std::string word; words >> word;) natures_.push_back(word);
  }

  std::vector<std::string> uuids() const override {
    std::vector<std::string> all;
    while (all.size() < natures_.size()) all.push_back("GPU-" + std::to_string(all.size()));
    return all;
  }

  Gpu open(int index, std::optional<load::HardwareFault> fault) const override {
    opened_ = natures_.at(index);
    if (opened_ == "closed") throw GpuError("opening the GPU failed: it is in exclusive use");
    std::unique_ptr<load::Rig> rig = std::make_unique<Moody>(opened_);
    if (fault) rig = std::make_unique<load::Planted<Moody>>(*fault, opened_);
    return {{.name = "Stand-in",
             .uuid = uuids()[index],
             .memory_bytes = rig->total_bytes(),
             .ecc = true,
             .code_path = "portable",
             .code_origin = "native"},
            8,
            std::move(rig)};
  }

  Ceilings measure_ceilings(Device&) const override {
    return {opened_ == "slow" ? 1500e9 : 3000e9, 3100e9, 3350e9};
  }
  Transfers measure_transfers(Device&) const override { return {50e9, 52e9}; }

 private:
  struct Moody : CpuRig {
    explicit Moody(const std::string& kind)
        : CpuRig((kind == "crowded" ? 32 : 63) * mebibyte), nature(kind) {}

    void launch(const Call& call, load::Memory result) override {
      CpuRig::launch(call, result);
      if (++launches != 300) return;
      if (nature == "faults") throw GpuError("work on the GPU failed: an illegal instruction");
      if (nature == "dies") raise(SIGKILL);
      if (nature == "interrupts") kill(getppid(), SIGINT);
      if (nature == "hangs" || nature == "interrupts") pause();
    }

    std::string nature;
    int launches = 0;
  };

  std::vector<std::string> natures_;
  mutable std::string opened_;
};

}  // namespace rowbench::suite::test
