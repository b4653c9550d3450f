#include <fstream>
#include <iostream>

#include "bench/cases/kernel_files/kernel_files.hpp"
#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/run/checking/modes.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

/// If this run is killed, an earlier file must not pass for it. What a kernel file includes or imports is not
/// known yet, so only XML is removed.
void remove_earlier_junit(const std::filesystem::path& file) {
  require_writable(file);
  if (char first = 0; file.extension() != ".xml" && std::ifstream(file) >> first && first != '<')
    cannot_write(file, "it would replace a file that is not XML");
  remove_stale(file);
}

class Check final : public Command {
 public:
  Help help() const override {
    return {"check",
            "Check every implementation against the reference, without timing",
            {"check --junit conformance.xml", "check --primitive scan --impl tuned --shape 3x7937 --seed 7",
             "check --kernel mine.cu", "check --problem rms_norm.py --kernel mine.cu", "check --soak 600",
             "check --self-test"}};
  }

  void declare(Flags& flags) override {
    declare_selection(flags, selection_);
    kernels_.declare(flags);
    kernels_.declare_problems(flags);
    declare_session(flags, options_);
    flags.text({"--junit", "FILE", "Also write the results as JUnit XML"}, junit_);
    flags.number<double>({"--soak", "SECONDS", "Check random shapes, alignments and seeds for this long"},
                         soak_seconds_);
    flags.toggle("--one-thread", "Leave out the check from three threads at once, which misleads initcheck",
                 options_.one_thread);
    flags.toggle("--exact-buffers", "Only launch each case once, in buffers with no guards, for memcheck",
                 options_.exact_buffers);
    flags.toggle("--self-test", "Prove the suite on implementations that are wrong on purpose", self_test_);
    flags.toggle("--fault-gpu",
                 "Also those that fault the GPU, which logs an Xid and kills other MPS clients", fault_gpu_);
  }

  int execute(const Program& program) override {
    if (self_test_ && soak_seconds_) throw InputError("give --self-test or --soak, not both");
    if ((options_.one_thread || options_.exact_buffers) && (self_test_ || soak_seconds_))
      throw InputError("--one-thread and --exact-buffers go with neither --self-test nor --soak");
    if (fault_gpu_ && !self_test_) throw InputError("--fault-gpu goes with --self-test");
    if (self_test_ && !kernels_.paths.empty()) throw InputError("give --self-test or --kernel, not both");
    if (self_test_ && (selection_.names_suite || selection_as_flags(selection_)))
      std::cerr << "--self-test ignores the selection: each planted fault has its own cases.\n";
    if (!junit_.empty()) remove_earlier_junit(junit_);
    const Catalog catalog = kernels_.added_to(program.catalog, options_.supervision);
    options_.primitives = primitives_in_question(catalog);
    const CheckRequest request{catalog, selection_, options_, program.path};
    const CheckResult result = self_test_      ? check_planted_faults(request, fault_gpu_)
                               : soak_seconds_ ? soak(request, *soak_seconds_)
                                               : check_suite(request);
    if (!junit_.empty()) write_atomically(junit_, valid_utf8(junit_xml(result.records)));
    return result.exit_code;
  }

 private:
  Selection selection_;
  KernelFiles kernels_;
  SessionOptions options_;
  std::string junit_;
  std::optional<double> soak_seconds_;
  bool self_test_ = false, fault_gpu_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace rowbench::suite
