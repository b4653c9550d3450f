#include "bench/cases/kernel_files/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <random>
#include <set>
#include <sstream>

#include "bench/cases/suites.hpp"
#include "bench/run/machine/description.hpp"
#include "bench/run/workers/supervisor.hpp"
#include "bench/util/child.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"
#include "conformance/device/gpu_traits.hpp"
#include "conformance/device/hardware.hpp"
#include "conformance/model/errors.hpp"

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
  for (auto gpu = static_cast<int>(gpu_uuids().size()); gpu-- > 0;)
    flags.insert(target_flag(traits_of_gpu(gpu).architecture));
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

/// Nobody else may have a part in it, since what it holds is run.
fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "rowbench"}, {"HOME", ".cache/rowbench"}}) {
    const char* folder = std::getenv(variable);
    if (folder == nullptr || *folder == '\0') continue;
    fs::path cache = fs::absolute(folder) / below;
    std::error_code error;
    if (fs::create_directories(cache, error); error) cannot_write(cache, error.message());
    if (struct stat status{}; stat(cache.c_str(), &status) != 0 || status.st_uid != geteuid())
      cannot_write(cache, "it belongs to another user; set XDG_CACHE_HOME to a folder of your own");
    fs::permissions(cache, fs::perms::owner_all);
    return cache;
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

/// Whether the object follows from the flags' text, the source and its headers alone. It does not if a flag
/// names a file, such as a response file or a second source, or sets the language, which linking would take
/// for the object's. nvcc's host compiler is no such file.
bool flags_are_plain(const std::string& flags) {
  std::istringstream words(flags);
  std::string previous;
  for (std::string word; words >> word; previous = word) {
    if (word.starts_with("-x") || word.starts_with("--x")) return false;
    if (previous == "-ccbin" || word.starts_with("-ccbin=")) continue;
    for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
      end = word.find_first_of("@=,", begin);
      if (std::error_code ignored; fs::is_regular_file(word.substr(begin, end - begin), ignored))
        return false;
    }
  }
  return true;
}

/// The compiler's work on one file, in a folder of its own, since other processes may share the cache.
class Compilation {
 public:
  Compilation(const fs::path& source, const fs::path& cache)
      : source_(source),
        cache_(cache),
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

  /// With -Bsymbolic a function of the file's is not replaced by the program's or libc's of the same name.
  void build() {
    const std::optional<std::string> key = key_of_object();
    const std::string name = "library" + source_.extension().string() + ".so";
    if (key)
      provide_object(*key);
    else
      announce();
    std::cerr << display_lines(run(fmt::format(R"({} -shared -Xlinker -Bsymbolic -o "$3/{}" {} $LDFLAGS -lm)",
                                               compiler_, name, key ? R"("$3/object.o")" : R"("$1")")));
    library_ = work_ / name;
  }

  const fs::path& library() const { return library_; }

 private:
  void announce() const { std::cerr << fmt::format("Compiling {}\n", display_text(source_.string())); }

  /// Stands for all that the object depends on, where that can be known. The host's name is in it because of
  /// flags such as -march=native.
  std::optional<std::string> key_of_object() const {
    const std::string flags = run(fmt::format(
        R"(set -- {} $NVCC_PREPEND_FLAGS $NVCC_APPEND_FLAGS; shift; printf '%s\n' "$@")", compiler_));
    if (!flags_are_plain(flags)) return std::nullopt;
    std::string text =
        flags +
        run(fmt::format(R"({0} -w -M -MT file -MF "$3/rule" "$1" && uname -n && echo {0} && {0} --version)",
                        compiler_));
    for (const std::string& file : prerequisites(contents_of(work_ / "rule"))) {
      if (!file.starts_with(headers_.string())) protect_input(file);
      const std::string contents = contents_of(file);
      if (contents.find(".incbin") != std::string::npos) return std::nullopt;  // The assembler reads a file.
      text += file + digest(contents);
    }
    return digest(text);
  }

  /// An entry of the cache is the object's digest and then the object, so that damage shows.
  void provide_object(const std::string& key) const {
    const fs::path entry = cache_ / (key + ".object");
    const std::string kept = fs::is_regular_file(entry) ? contents_of(entry) : "",
                      object = kept.substr(std::min(kept.size(), key.size()));
    if (kept.starts_with(digest(object))) return write_atomically(work_ / "object.o", object);

    announce();
    std::cerr << display_lines(run(compiler_ + R"( -c -o "$3/object.o" "$1")"));
    if (key_of_object() != key)
      throw InputError(fmt::format("{} changed while it was compiled; try again", source_.string()));
    const std::string built = contents_of(work_ / "object.o");
    write_atomically(entry, digest(built) + built);
  }

  /// Returns what the script prints.
  std::string run(const std::string& script) const {
    const int status = run_child({"sh", "-c", "PATH=$PATH:/usr/local/cuda/bin\n" + script, "sh",
                                  fs::absolute(source_), headers_, work_},
                                 work_ / "log");
    throw_if_interrupted();
    std::string log = contents_of(work_ / "log");
    if (status == 0) return log;
    log.erase(log.find_last_not_of('\n') + 1);
    throw InputError(fmt::format("cannot compile {}:\n{}", source_.string(), log));
  }

  fs::path source_, cache_, headers_, work_, library_;
  std::string compiler_;
};

}  // namespace

std::shared_ptr<const fs::path> compile_kernel_file(const fs::path& source) {
  const InterruptionTrap trap;  // So that the folder is removed.
  const auto compilation = std::make_shared<Compilation>(source, cache_folder());
  compilation->build();
  return {compilation, &compilation->library()};
}

}  // namespace rowbench::suite
