// Finding and reading reports. Each function throws InputError, naming the file and the cause.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "bench/report/report.hpp"

namespace rowbench::suite {

/// A report of 10,000 cases has about 7 MiB.
inline constexpr std::size_t report_size_limit_mib = 256;

/// The files named, and every *.json in or below the folders named: sorted, and each file once. A search
/// follows links, and passes over pipes and devices. A folder must hold at least one.
std::vector<std::filesystem::path> find_report_files(const std::vector<std::string>& files_or_folders);

Report read_report(const std::filesystem::path& path);
/// As that, or the file of another Google Benchmark program.
Report read_report_or_plain_file(const std::filesystem::path& path);

/// The reports or plain files that `find_report_files` gives.
std::vector<Report> read_reports(const std::string& file_or_folder);

/// Gives `parse` the contents of a file or a pipe, and adds the file's name to any InputError that it throws.
void parse_report_file(const std::filesystem::path& path, const std::function<void(std::string_view)>& parse);

}  // namespace rowbench::suite
