#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <iostream>

#include "bench/cases/data_files/results.hpp"
#include "bench/cases/kernel_files/kernel_files.hpp"
#include "bench/cases/selection.hpp"
#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/run/workers/supervisor.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"
#include "conformance/check/staged_call.hpp"
#include "conformance/device/hardware.hpp"
#include "conformance/model/names.hpp"
#include "conformance/verify/trial_cache.hpp"

namespace rowbench::suite {
namespace {

/// A GPU that cannot be opened is no fault of the implementation, so it is a skip and not a failure.
std::unique_ptr<Device> open_device(const Implementation& implementation, int gpu) {
  if (implementation.processor == Processor::cpu) return open_cpu();
  try {
    return open_gpu(gpu);
  } catch (const GpuError& error) {
    throw Skip(fmt::format("the GPU cannot be used: {}\n--impl host runs on the CPU.", error.what()));
  }
}

std::vector<Array> compute(const Case& subject, Device& device) {
  StagedCall call(subject, test_data_of({subject.workload.given->problem}, device), device);
  call.run();
  return call.outputs();
}

/// The worker's job. What goes wrong through no fault of the implementation is thrown as Skip.
void write_drafts(const Case& subject, int gpu, const ResultFiles& results,
                  const std::deque<PendingFile>& pending) {
  try {
    const std::vector<Array> outputs = compute(subject, *open_device(*subject.implementation, gpu));
    auto place = pending.begin();
    for (const DataFile& file : results.filled_with(outputs)) place++->write(file.bytes());
  } catch (const InputError& error) {
    throw Skip(error.what());
  } catch (const std::bad_alloc&) {
    throw Skip("the host ran out of memory");
  }
}

std::deque<PendingFile> reserve(const std::vector<std::string>& paths) {
  std::deque<PendingFile> pending;
  std::vector<std::filesystem::path> destinations;
  for (const std::string& path : paths) {
    const auto destination = weakly_canonical(absolute(pending.emplace_back(path).destination()));
    if (contains(destinations, destination)) throw InputError(fmt::format("--output names {} twice", path));
    destinations.push_back(destination);
  }
  return pending;
}

/// As in NumPy, sums and products of integers take 64 bits, unless the implementation has no such type.
Type usual_type(Type of_files, const Variant& variant, const Implementation& implementation) {
  if (!variant.widens_integers || is_float(of_files) || size_of(of_files) == 8) return of_files;
  for (const Type wide : {lowest_integer(of_files) == 0 ? Type::u64 : Type::i64, Type::i64}) {
    if (implementation.calls.contains({variant.name, wide})) return wide;
  }
  return of_files;
}

class Apply final : public Command {
 public:
  Help help() const override {
    return {"apply",
            "Run one implementation on your files, and write the result",
            {"apply scan --input x.npy --output sums.npy",
             "apply transform_reduce --variant logsumexp --input x.npy --offsets rows.npy --output lse.npy",
             "apply sparse_sum --impl host --input a.mtx b.mtx.gz --output sum.mtx"}};
  }

  void declare(Flags& flags) override {
    flags.text({"primitive", "NAME", "What to compute; 'rowbench list' names the primitives", true},
               primitive_);
    flags.text({"--variant", "NAME", "Which variant (default: the first that there is)"}, variant_);
    flags.text({"--impl", "NAME", "Which implementation (default: tuned if it can run, else host)"},
               implementation_);
    kernels_.declare(flags);
    flags.text({"--type", "NAME", "Convert the values to this type (default: the files' own)"}, type_);
    declare_input_files(flags, {"--input", "FILE", ".npy, .npz or Matrix Market, one for each input", true},
                        paths_);
    flags.texts({"--output", "FILE", ".npy or .mtx, one for each result", true}, outputs_);
    declare_device(flags, device_, nullptr, "");
    flags.toggle("--in-process", "Run in this process, for a debugger or a profiler",
                 supervision_.in_process);
  }

  int execute(const Program& program) override {
    const Catalog catalog = kernels_.added_to(program.catalog, {supervision_.time_limit});
    const Primitive& primitive = catalog.primitive(primitive_);
    const Implementation& implementation = choose_implementation(primitive);
    const Variant& variant = choose_variant(primitive, implementation);
    Dataset dataset(paths_);
    Case subject{choose_workload(dataset, primitive, variant, implementation), &implementation};
    const bool may_choose = implementation_.empty() && kernels_.paths.empty() && !device_;
    if (may_choose && !offers(implementation, subject.workload))
      subject.implementation = &find_named(primitive.implementations, "host", "implementation");
    require_feasible(subject);
    const ResultFiles results(dataset, subject.workload, outputs_);

    std::deque<PendingFile> pending = reserve(outputs_);
    const Outcome outcome = supervise_one(
        [&] {
          write_drafts(subject, device_.value_or(0), results, pending);
          return "";
        },
        supervision_);
    if (outcome.status == Outcome::Status::skipped) throw InputError(outcome.detail);
    if (outcome.status == Outcome::Status::failed) {
      std::cerr << fmt::format("FAILED {}: {}\n", subject.name(), outcome.detail);
      return 1;
    }
    for (PendingFile& file : pending) file.commit();
    for (const std::string& path : outputs_)
      std::cerr << fmt::format("{} wrote {}\n", subject.name(), display_text(path));
    return 0;
  }

 private:
  const Implementation& choose_implementation(const Primitive& primitive) const {
    if (kernels_.paths.size() + (implementation_.empty() ? 0 : 1) > 1)
      throw InputError("apply runs one implementation; give one --kernel, or --impl");
    if (!kernels_.paths.empty()) {
      const std::vector<const Implementation*> own = from_files(primitive);
      if (own.size() == 1) return *own.front();
      throw InputError(fmt::format("{} has {} for {}{}", kernels_.paths.front(),
                                   own.empty() ? "no kernel" : "several kernels", primitive.name,
                                   own.empty() ? "" : "; choose one with --kernel-name"));
    }
    const std::string usual = device_ || has_nvidia_hardware() ? "tuned" : "host";
    return find_named(primitive.implementations, implementation_.empty() ? usual : implementation_,
                      ROWBENCH_HAS_CUDA ? "implementation" : "implementation (this build has no CUDA)");
  }

  const Variant& choose_variant(const Primitive& primitive, const Implementation& implementation) const {
    if (!variant_.empty()) return primitive.variant(variant_);
    if (implementation.file.empty()) return primitive.variants.front();
    return *std::ranges::find_if(primitive.variants, [&](const Variant& variant) {
      return std::ranges::any_of(implementation.calls,
                                 [&](const auto& call) { return call.first.first == variant.name; });
    });
  }

  Workload choose_workload(Dataset& dataset, const Primitive& primitive, const Variant& variant,
                           const Implementation& implementation) const {
    const Type type = type_.empty() ? usual_type(dataset.type(), variant, implementation) : type_named(type_);
    if (const auto cause = dataset.misfit(primitive, variant, type)) throw InputError(*cause);
    return dataset.workload(primitive, variant, type);
  }

  static void require_feasible(const Case& subject) {
    const Workload& workload = subject.workload;
    if (!offers(*subject.implementation, workload)) {
      std::vector<std::string> able;
      for (const Implementation& other : workload.primitive->implementations) {
        if (offers(other, workload)) able.push_back(other.name);
      }
      throw InputError(fmt::format("{} does not offer {}; change --type, or --impl to one of {}",
                                   subject.implementation->name, workload.name(), fmt::join(able, ", ")));
    }
    constexpr int copies = 3;  // As read or written, as staged, and in between.
    require_memory(copies * footprint(workload), workload.name());
  }

  std::string primitive_, variant_, implementation_, type_;
  KernelFiles kernels_;
  InputPaths paths_;
  std::vector<std::string> outputs_;
  std::optional<int> device_;
  Supervision supervision_{.time_limit = std::numeric_limits<double>::infinity()};
};

}  // namespace

std::unique_ptr<Command> apply_command() { return std::make_unique<Apply>(); }

}  // namespace rowbench::suite
