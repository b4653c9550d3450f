#include "bench/kernel_files/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>
#include <set>
#include <sstream>

#include "bench/gate/child.hpp"
#include "bench/machine/gpu_count.hpp"
#include "bench/report/files.hpp"
#include "bench/runner/supervisor.hpp"
#include "bench/survey/display_text.hpp"
#include "conformance/device/gpu_traits.hpp"
#include "conformance/device/hardware.hpp"
#include "conformance/errors.hpp"
#include "conformance/select/suites.hpp"

namespace rowbench::suite {

namespace assets {
extern const std::string_view kernel_h;
}

namespace {

namespace fs = std::filesystem;

/// From Hopper on, the suffix allows the instructions that only that architecture has.
std::string target_flag(int architecture) {
  return fmt::format("-gencode arch=compute_{0}{1},code=sm_{0}{1}", architecture,
                     architecture >= 90 ? "a" : "");
}

std::string targets_of_all_gpus() {
  std::set<std::string> flags;
  if constexpr (ROWBENCH_HAS_CUDA) {
    for (int gpu = 0; gpu < count_gpus(); ++gpu) flags.insert(target_flag(traits_of_gpu(gpu).architecture));
  }
  return fmt::to_string(fmt::join(flags, " "));
}

/// With no usable GPU the file is still compiled, to show its errors and list its cases.
std::string target_flags() {
  if (!has_nvidia_hardware()) return target_flag(usual_architecture);
  const Outcome outcome = supervise_one(targets_of_all_gpus, {});
  return outcome.status == Outcome::Status::passed ? outcome.detail : target_flag(usual_architecture);
}

/// For the shell, which fills in the user's compiler and flags.
std::string compiler_for(const fs::path& source) {
  if (source.extension() == ".c") return "${CC:-cc} -O3 -fPIC -fopenmp $CFLAGS";
  if (source.extension() == ".cpp") return "${CXX:-c++} -std=c++20 -O3 -fPIC -fopenmp $CXXFLAGS";
  return fmt::format(
      "${{CUDACXX:-nvcc}} -std=c++20 -O3 -Xcompiler=-fPIC --extended-lambda -lineinfo {} $CUDAFLAGS",
      target_flags());
}

fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "rowbench"}, {"HOME", ".cache/rowbench"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return fs::absolute(folder) / below;
  }
  throw InputError("--kernel needs a folder for what it compiles; set XDG_CACHE_HOME or HOME");
}

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(text));
}

std::string contents_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(fmt::format("cannot read {}", file.string()));
  return (std::ostringstream() << stream.rdbuf()).str();
}

/// The files that a rule for make depends on.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> files{""};
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++at];
    } else if (pair == "\\\n" || rule[at] == ' ' || rule[at] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

/// The compiler's work on one file, in a folder of its own, since other processes may share the cache.
class Compilation {
 public:
  Compilation(const fs::path& source, const fs::path& cache)
      : source_(source),
        headers_(cache / ("include-" + digest(assets::kernel_h))),
        work_(cache / fmt::format("work-{:08x}", std::random_device{}())),
        compiler_(compiler_for(source) + R"( -I"$2")") {
    write_atomically(headers_ / "rowbench/kernel.h", assets::kernel_h);
    fs::create_directory(work_);
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() {
    std::error_code ignored;
    fs::remove_all(work_, ignored);
  }

  /// Stands for all that the result depends on. The host's name is in it because of flags such as
  /// -march=native.
  std::string key() const {
    std::string text =
        run(fmt::format(R"(setting=$(uname -n; echo {0} $LDFLAGS $NVCC_PREPEND_FLAGS $NVCC_APPEND_FLAGS)
        {0} -w -M -MT file -MF "$3/rule" "$1" && echo "$setting" && {0} --version)",
                        compiler_));
    for (const std::string& file : prerequisites(contents_of(work_ / "rule")))
      text += file + digest(contents_of(file));
    return digest(text);
  }

  /// With -Bsymbolic a function of the file's is not replaced by the program's or libc's of the same name.
  fs::path build() const {
    std::cerr << fmt::format("Compiling {}\n", display_text(source_.string()));
    std::cerr << display_lines(
        run(compiler_ + R"( -shared -Xlinker -Bsymbolic -o "$3/library" "$1" $LDFLAGS -lm)"));
    return work_ / "library";
  }

 private:
  /// Returns what the script prints.
  std::string run(const std::string& script) const {
    const int status = gate::run_child({"sh", "-c", "PATH=$PATH:/usr/local/cuda/bin\n" + script, "sh",
                                        fs::absolute(source_), headers_, work_},
                                       work_ / "log");
    std::string log = contents_of(work_ / "log");
    if (status == 0) return log;
    log.erase(log.find_last_not_of('\n') + 1);
    throw InputError(fmt::format("cannot compile {}:\n{}", source_.string(), log));
  }

  fs::path source_, headers_, work_;
  std::string compiler_;
};

}  // namespace

fs::path compile_kernel_file(const fs::path& source) {
  const fs::path cache = cache_folder();
  const Compilation compilation(source, cache);
  const std::string key = compilation.key();
  fs::path library = cache / (key + ".so");
  if (fs::exists(library)) return library;
  const fs::path built = compilation.build();
  if (compilation.key() != key)
    throw InputError(fmt::format("{} changed while it was compiled; try again", source.string()));
  fs::rename(built, library);
  return library;
}

}  // namespace rowbench::suite
