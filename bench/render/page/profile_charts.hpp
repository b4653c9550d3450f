#pragma once

#include "bench/render/page/html.hpp"
#include "bench/report/profile.hpp"

namespace rowbench::suite::page {

/// What was fitted, and a chart of each curve.
Html profile_charts(const Profile& profile);

}  // namespace rowbench::suite::page
