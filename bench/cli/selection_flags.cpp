#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <set>

#include "bench/cli/shared_flags.hpp"
#include "bench/report/files.hpp"
#include "conformance/errors.hpp"
#include "conformance/files/data_file.hpp"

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
  flags.add(
      {"--suite", "NAME", fmt::format("{} (default: {})", fmt::join(suite_names(), ", "), selection.suite)},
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
  if (flags.empty()) return std::nullopt;
  return fmt::to_string(fmt::join(flags, " "));
}

}  // namespace rowbench::suite
