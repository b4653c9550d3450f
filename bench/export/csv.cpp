#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/export/formats.hpp"

namespace rowbench::suite {
namespace {

/// Quotes alone do not stop a spreadsheet from running a cell as a formula; an apostrophe before it does.
std::string cell(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool could_run =
      first != std::string::npos && (static_cast<unsigned char>(text[first]) < ' ' ||
                                     std::string_view("=+-@").find(text[first]) != std::string::npos);
  std::string quoted = could_run ? "\"'" : "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string cell(double number) { return fmt::format("{}", number); }
std::string cell(std::size_t count) { return fmt::format("{}", count); }
std::string cell(std::optional<double> number) { return number ? cell(*number) : ""; }
std::string cell(bool flag) { return flag ? "true" : "false"; }

/// The run's own columns repeat on each row, so that the files of many runs can be stacked.
template <class Visit>
void columns(const Report& report, const Measurement& m, Visit column) {
  static const DeviceInfo no_device;
  const DeviceInfo& device = report.device ? *report.device : no_device;
  column("name", m.name);
  column("primitive", m.primitive);
  column("variant", m.variant);
  column("type", m.type);
  column("shape", m.shape);
  column("impl", m.impl);
  column("time_ns", m.real_time);
  column("spread", m.spread);
  column("samples", m.samples_ns.size());
  column("bytes_per_second", m.bytes_per_second);
  column("items_per_second", m.items_per_second);
  column("percent_of_ceiling", m.percent_of_ceiling);
  column("extrapolated", m.extrapolated);
  column("throttled", m.throttled);
  column("noisy", m.noisy);
  column("date", report.context.date);
  column("host", report.context.host_name);
  column("gpu", device.name);
  column("driver", device.driver);
  column("commit", report.build.commit);
  for (const auto& [key, value] : report.labels) column("label_" + key, value);
  if (report.has_enqueue_times()) column("enqueue_ns", m.enqueue_ns);  // Last, so that it moves no other.
}

std::string line_of(const std::vector<std::string>& cells) {
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

}  // namespace

std::string export_csv(const Report& report) {
  std::vector<std::string> cells;
  columns(report, {}, [&](const std::string& heading, const auto&) { cells.push_back(cell(heading)); });
  std::string text = line_of(cells);
  for (const Measurement& measurement : report.benchmarks) {
    cells.clear();
    columns(report, measurement,
            [&](const std::string&, const auto& value) { cells.push_back(cell(value)); });
    text += line_of(cells);
  }
  return text;
}

}  // namespace rowbench::suite
