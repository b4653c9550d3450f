#include "bench/report/report_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <set>

#include "bench/report/json.hpp"
#include "bench/util/files.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

namespace fs = std::filesystem;

InputError cannot_read(const fs::path& path, std::string_view cause) {
  return InputError{fmt::format("cannot read {}: {}", path.string(), cause)};
}

/// A pipe is no stored report, and opening it would wait for a writer. A broken link is kept, to be reported.
bool is_json_file(const fs::path& path) {
  std::error_code unresolved;
  return path.extension() == ".json" && !fs::is_other(path, unresolved);
}

void search(const fs::path& folder, std::set<fs::path>& visited, std::vector<fs::path>& files) {
  // In order, so that the same one of two paths to a folder is always taken.
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), fs::directory_iterator())) {
    if (std::error_code unresolved; fs::is_directory(path, unresolved)) {
      if (visited.insert(fs::canonical(path)).second) search(path, visited, files);
    } else if (is_json_file(path)) {
      files.push_back(path);
    }
  }
}

std::vector<fs::path> json_files_below(const fs::path& folder) {
  // A link to a folder above would bring in this one's siblings, such as the other side of a comparison.
  std::set<fs::path> visited;
  for (fs::path above = fs::canonical(folder); visited.insert(above).second;) above = above.parent_path();
  std::vector<fs::path> files;
  search(folder, visited, files);
  if (files.empty()) throw cannot_read(folder, "the folder holds no .json file");
  return files;
}

/// A pipe has no size to ask for, so the limit is also checked while reading.
std::string contents_of(const fs::path& path) {
  const auto require_within_limit = [](std::uintmax_t bytes) {
    if (bytes <= report_size_limit_mib << 20) return;
    throw InputError(fmt::format("it is larger than the limit of {} MiB", report_size_limit_mib));
  };
  std::error_code no_size;
  if (const std::uintmax_t size = fs::file_size(path, no_size); !no_size) require_within_limit(size);

  std::ifstream file(path, std::ios::binary);
  std::string contents;
  for (std::array<char, 1 << 16> piece; file;) {
    file.read(piece.data(), piece.size());
    contents.append(piece.data(), file.gcount());
    require_within_limit(contents.size());
  }
  if (!file.eof()) throw InputError(std::generic_category().message(errno));
  return contents;
}

}  // namespace

std::vector<fs::path> find_report_files(const std::vector<std::string>& files_or_folders) {
  std::vector<fs::path> files;
  for (const std::string& name : files_or_folders) {
    try {
      const std::vector<fs::path> found =
          fs::is_directory(name) ? json_files_below(name) : std::vector<fs::path>{name};
      files.insert(files.end(), found.begin(), found.end());
    } catch (const fs::filesystem_error& error) {
      throw cannot_read(error.path1().empty() ? fs::path(name) : error.path1(), error.code().message());
    }
  }
  std::sort(files.begin(), files.end());

  // A link such as latest.json must not make one run count twice.
  std::set<fs::path> seen;
  std::erase_if(files, [&](const fs::path& file) {
    std::error_code unresolved;
    const fs::path target = fs::canonical(file, unresolved);
    return !seen.insert(unresolved ? file : target).second;
  });
  std::ranges::for_each(files, protect_input);
  return files;
}

Report read_report(const fs::path& path) {
  Report report;
  parse_report_file(path, [&](std::string_view text) { report = parse_report(text); });
  return report;
}

Report read_report_or_plain_file(const fs::path& path) {
  Report report;
  parse_report_file(path, [&](std::string_view text) {
    const JsonNode document = JsonNode::parse(text);
    report = document.find("rowbench") ? report_from(document) : report_from_plain_file(document);
  });
  report.file = path;
  return report;
}

std::vector<Report> read_reports(const std::string& file_or_folder) {
  std::vector<Report> reports;
  for (const fs::path& file : find_report_files({file_or_folder}))
    reports.push_back(read_report_or_plain_file(file));
  return reports;
}

void parse_report_file(const fs::path& path, const std::function<void(std::string_view)>& parse) {
  try {
    parse(contents_of(path));
  } catch (const InputError& error) {
    throw cannot_read(path, error.what());
  }
}

}  // namespace rowbench::suite
