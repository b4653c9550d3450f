#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite::page {

/// The page of a report that has `health`: a certificate that prints on one sheet, and then the charts.
std::string certificate_page(const Report& report, const std::vector<std::string>& left_out);

}  // namespace rowbench::suite::page
