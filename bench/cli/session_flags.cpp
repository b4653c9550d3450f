#include <fmt/format.h>

#include "bench/cli/shared_flags.hpp"
#include "conformance/errors.hpp"

namespace rowbench::suite {

void declare_device(Flags& flags, std::optional<int>& device, bool* all_devices,
                    const std::string& all_help) {
  const std::string help = "The GPU to use, as CUDA numbers them (default: 0)";
  if (all_devices == nullptr) return flags.number<int>({"--device", "N", help}, device);
  flags.add({"--device", "N|all", help + ", or " + all_help}, Flags::Count::one,
            [&device, all_devices](const std::string& value) {
              *all_devices = value == "all";
              if (!*all_devices) device = Flags::parse_number<int>("--device, if not 'all',", value);
            });
}

void declare_time_limit(Flags& flags, Supervision& supervision, const std::string& help) {
  double& limit = supervision.time_limit;
  flags.add({"--time-limit", "SECONDS", fmt::format("{} (default: {})", help, limit)}, Flags::Count::one,
            [&limit](const std::string& value) {
              limit = Flags::parse_number<double>("--time-limit", value);
              if (limit == 0) throw InputError("--time-limit must be more than 0");
            });
}

void declare_report(Flags& flags, std::string& out, std::map<std::string, std::string>& labels) {
  flags.text({"--out", "DIR", "Where to write report.json and report.html (default: results)"}, out);
  flags.add({"--label", "KEY=VALUE", "Stored in the report"}, Flags::Count::many,
            [&labels](const std::string& label) {
              const std::size_t equals = label.find('=');
              if (equals == 0 || equals == std::string::npos)
                throw InputError(fmt::format("--label takes KEY=VALUE, not '{}'", label));
              labels[label.substr(0, equals)] = label.substr(equals + 1);
            });
}

void declare_session(Flags& flags, SessionOptions& options, bool* all_devices) {
  flags.number<std::uint64_t>(
      {"--seed", "N", fmt::format("Every input follows from it (default: {})", options.seed)}, options.seed);
  declare_device(flags, options.device, all_devices, "each in turn");
  flags.toggle("--require-gpu", "Exit with 2 if there is no usable GPU, or all its cases are skipped",
               options.require_gpu);
  flags.toggle("--fail-on-skip", "Exit with 1 if any case is skipped", options.fail_on_skip);
  flags.toggle("--cpu-only", "Skip the GPU cases, whatever the machine has", options.cpu_only);
  declare_time_limit(flags, options.supervision, "A case that takes longer fails");
  flags.toggle("--in-process", "Run cases in this process, for a debugger or a profiler",
               options.supervision.in_process);
}

}  // namespace rowbench::suite
