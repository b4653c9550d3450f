#include "bench/cli/shared_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <iostream>
#include <iterator>
#include <set>
#include <sstream>

#include "bench/cases/data_files/data_file.hpp"
#include "bench/report/json.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/report_files.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {

void declare_input_files(Flags& flags, const Flags::Option& input, InputPaths& paths) {
  const auto as_input = [](const std::string& path) {
    protect_input(split_off_array(path).first);
    return path;
  };
  flags.add(input, Flags::Count::many,
            [=, &paths](const std::string& path) { paths.inputs.push_back(as_input(path)); });
  flags.add({"--offsets", "FILE", "Where the ragged rows of a flat --input begin"}, Flags::Count::one,
            [=, &paths](const std::string& path) { paths.offsets = as_input(path); });
  flags.add({"--axis", "K", "The axis of --input along which its rows run, as in NumPy (default: -1)"},
            Flags::Count::one, [&paths](const std::string& text) {
              const auto [end, error] =
                  std::from_chars(text.data(), text.data() + text.size(), paths.axis.emplace());
              if (error != std::errc{} || *end != '\0')
                throw InputError(fmt::format("--axis takes a whole number, not '{}'", text));
            });
}

void declare_selection(Flags& flags, Selection& selection) {
  const auto list = [&](const Flags::Option& option, std::vector<std::string>& target) {
    flags.texts(option, target, Flags::Count::comma_separated);
  };
  flags.add({"--suite", "NAME",
             fmt::format("{} (default: {})", fmt::join(names_of(all_suites()), ", "), selection.suite)},
            Flags::Count::one, [&selection](const std::string& name) {
              selection.suite = name;
              selection.names_suite = true;
            });
  list({"--primitive", "NAME", "Only these primitives"}, selection.primitives);
  list({"--variant", "NAME", "These variants, on each of the suite's shapes"}, selection.variants);
  list({"--type", "NAME", "These types, on each of the suite's shapes"}, selection.types);
  list({"--shape", "SHAPE", "In place of the suite's: 1000x32, 8x1000x32, uniform16@100000, 1+0+3x5"},
       selection.shapes);
  declare_input_files(
      flags, {"--input", "FILE", "Your own data (.npy, .npz or Matrix Market) in place of any shape"},
      selection.files);
  list({"--impl", "NAME", "Only these implementations"}, selection.implementations);
  flags.text({"--filter", "REGEX", "Only cases whose name holds a match"}, selection.filter);
}

void declare_timing(Flags& flags, Selection& selection) {
  flags.text(
      {"--timing", "HOW", "cold (the default) flushes L2; warm does not; graph also replays a CUDA graph"},
      selection.timing);
}

std::optional<std::string> selection_as_flags(const Selection& selection,
                                              const std::vector<std::string>& kernels) {
  std::vector<std::string> flags;
  const auto add = [&](const std::string& flag, const std::string& value) {
    if (!value.empty()) flags.push_back(flag + ' ' + value);
  };
  const auto add_list = [&](const std::string& flag, const std::vector<std::string>& values) {
    add(flag, fmt::to_string(fmt::join(std::set(values.begin(), values.end()), ",")));
  };
  const auto add_file = [&](const std::string& flag, const std::string& path) {
    add(flag, path.substr(path.rfind('/') + 1));
  };
  add_list("--kernel", kernels);
  add_list("--primitive", selection.primitives);
  add_list("--variant", selection.variants);
  add_list("--type", selection.types);
  add_list("--shape", selection.shapes);
  for (const std::string& path : selection.files.inputs) add_file("--input", path);
  add_file("--offsets", selection.files.offsets);
  if (selection.files.axis) add("--axis", std::to_string(*selection.files.axis));
  add_list("--impl", selection.implementations);
  add("--filter", selection.filter);
  if (selection.timing != "cold") add("--timing", selection.timing);
  if (flags.empty()) return std::nullopt;
  return fmt::to_string(fmt::join(flags, " "));
}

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

void declare_comparison_format(Flags& flags, ComparisonFormat& format) {
  flags.choice(
      {"--format", "NAME", "text, markdown or json (default: text)"}, {"text", "markdown", "json"},
      [&format](const std::string& name) {
        format = name == "text" ? gate::as_text : name == "markdown" ? gate::as_markdown : gate::as_json;
      });
}

void announce_left_out(const analysis::Collection& collection, bool may_be_empty) {
  std::vector<std::string> causes(collection.left_out.size());
  std::transform(collection.left_out.begin(), collection.left_out.end(), causes.begin(), display_text);
  if (collection.reports.empty() && !may_be_empty) throw InputError(fmt::to_string(fmt::join(causes, "\n")));
  for (const std::string& cause : causes) std::cerr << "Left out: " << cause << '\n';
}

void declare_fleet_expectations(Flags& flags, analysis::FleetOptions& options) {
  flags.add({"--expect-host", "NAME", "Fleet: list these hosts as missing if they gave no report"},
            Flags::Count::many, [&hosts = options.expected_hosts](std::string names) {
              std::ranges::replace(names, ',', ' ');
              std::istringstream words(names);
              const std::size_t earlier = hosts.size();
              hosts.insert(hosts.end(), std::istream_iterator<std::string>(words), {});
              if (hosts.size() == earlier) throw InputError("--expect-host was given no name");
            });
  flags.number<int>({"--expect-gpus", "N", "Fleet: list a host that gave reports of fewer GPUs"},
                    options.gpus_per_host);
  flags.number<double>({"--max-age", "DAYS",
                        fmt::format("Fleet: list older reports as stale (default: {} days before the newest)",
                                    stale_after_days)},
                       options.max_age_days);
}

}  // namespace rowbench::suite
