// The files of assets/, which the build embeds in the program.
#pragma once

#include <string_view>

namespace rowbench::suite::page::assets {

extern const std::string_view page_html, chart_css, page_css, table_js;

}  // namespace rowbench::suite::page::assets
