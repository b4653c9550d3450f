#include "bench/gate/output.hpp"

#include <array>

#include "conformance/model/names.hpp"

namespace rowbench::suite::gate {

void declare_output(Flags& flags, Output& output) {
  struct Format {
    std::string name;
    Output output;
  };
  static const std::array<Format, 3> formats{
      {{"text", as_text}, {"markdown", as_markdown}, {"json", as_json}}};
  flags.add({"--format", "NAME", "text, markdown or json (default: text)"}, Flags::Count::one,
            [&output](const std::string& name) { output = find_named(formats, name, "format").output; });
}

}  // namespace rowbench::suite::gate
