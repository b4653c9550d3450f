#include "bench/tests/support/program.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "bench/util/files.hpp"

namespace rowbench::suite::test {

std::string Finished::repeat_command() const {
  const std::string label = "repeat with: ", rest = out.substr(out.find(label)).substr(label.size());
  return rest.substr(0, rest.find('\n'));
}

Sandbox::Sandbox() {
  std::string name = std::filesystem::temp_directory_path() / "rowbench-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Sandbox::read(const std::string& name) const {
  std::ostringstream contents;
  contents << std::ifstream(path(name), std::ios::binary).rdbuf();
  return contents.str();
}

void Sandbox::write(const std::string& name, const std::string& contents) const {
  write_atomically(path(name), contents);
}

Finished Sandbox::shell(const std::string& command) const {
  const int status =
      std::system(("cd '" + folder_.string() + "' && { " + command + "\n} >.out 2>.err").c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

void Sandbox::expect_refusal(const std::string& arguments, const std::string& cause) const {
  const Finished run = rowbench(arguments);
  EXPECT_EQ(run.exit_code, 2) << arguments;
  EXPECT_THAT(run.err, testing::HasSubstr(cause)) << arguments;
  EXPECT_EQ(run.out, "") << arguments;
}

bool Sandbox::matches_schema(const std::string& report) const {
  return shell(validator + " -i '" + report + "' '" ROWBENCH_SOURCE_DIR "/docs/report.schema.json'")
             .exit_code == 0;
}

}  // namespace rowbench::suite::test
