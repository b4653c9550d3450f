#pragma once

#include "bench/render/page/parts.hpp"
#include "bench/report/report.hpp"

namespace rowbench::suite::page {

/// The page of a report that has `health`: a certificate that prints on one sheet, and then the charts.
std::string certificate_page(const Report& report, const Omissions& left_out);

}  // namespace rowbench::suite::page
