// The pages: each is one file that needs no network, and whose charts need no script.
#pragma once

#include "bench/analysis/fleet/fleet.hpp"
#include "bench/analysis/history/history.hpp"
#include "bench/render/page/parts.hpp"

namespace rowbench::suite::page {

std::string run_page(const Report& report, const Omissions& left_out = {});
std::string history_page(const analysis::History& history, const Omissions& left_out = {});
std::string fleet_page(const analysis::Fleet& fleet, const Omissions& left_out = {});

/// An SVG file of each primitive's chart by row length. Throws InputError if the report gives none.
std::string row_length_poster(const Report& report);

}  // namespace rowbench::suite::page
