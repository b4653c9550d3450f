#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "bench/render/export/formats.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"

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

/// The columns that only some reports have.
struct Extras {
  std::set<std::string> label_keys;
  bool program = false, enqueue = false;
};

/// The run's own columns repeat on each row, so that the files of many runs can be stacked.
template <class Visit>
void columns(const Report& report, const Measurement& m, const Extras& extras, Visit column) {
  static const DeviceInfo no_device;
  const DeviceInfo& device = report.device ? *report.device : no_device;
  // A plain file gives none of these, and a zero would be taken for a figure.
  const auto own_column = [&, is_plain = report.is_plain()](const char* heading, const auto& value) {
    is_plain ? column(heading, std::optional<double>()) : column(heading, value);
  };
  column("name", m.name);
  column("primitive", m.primitive);
  column("variant", m.variant);
  column("type", m.type);
  column("shape", m.shape);
  column("impl", m.impl);
  column("time_ns", m.real_time);
  own_column("spread", m.spread);
  own_column("samples", m.samples_ns.size());
  own_column("bytes_per_second", m.bytes_per_second);
  own_column("items_per_second", m.items_per_second);
  own_column("percent_of_ceiling", m.percent_of_ceiling);
  own_column("extrapolated", m.extrapolated);
  own_column("throttled", m.throttled);
  own_column("noisy", m.noisy);
  column("date", report.context.date);
  column("host", report.context.host_name);
  column("gpu", device.name);
  column("driver", device.driver);
  column("commit", report.build.commit);
  for (const std::string& key : extras.label_keys)
    column("label_" + key, report.labels.contains(key) ? report.labels.at(key) : "");
  // Last, so that they move no other.
  if (extras.enqueue) column("enqueue_ns", m.enqueue_ns);
  if (extras.program) column("program", suite_of(report));
  for (const auto& [name, mark] : favours) own_column(name, (m.*mark).value_or(false));
  column("verdict", std::string(standing_of(report).verdict()));
}

std::string line_of(const std::vector<std::string>& cells) {
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

}  // namespace

std::string export_csv(std::span<const Report> reports) {
  Extras extras;
  for (const Report& report : reports) {
    for (const auto& [key, value] : report.labels) extras.label_keys.insert(key);
    extras.enqueue |= report.has_enqueue_times();
    extras.program |= report.is_plain();
  }
  std::vector<std::string> cells;
  columns({}, {}, extras, [&](const std::string& heading, const auto&) { cells.push_back(cell(heading)); });
  std::string text = line_of(cells);
  for (const Report& report : reports) {
    for (const Measurement& measurement : report.benchmarks) {
      cells.clear();
      columns(report, measurement, extras,
              [&](const std::string&, const auto& value) { cells.push_back(cell(value)); });
      text += line_of(cells);
    }
  }
  return text;
}

}  // namespace rowbench::suite
