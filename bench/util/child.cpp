#include "bench/util/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <system_error>

namespace rowbench::suite {
namespace {

[[noreturn]] void become(std::vector<std::string>& command, const std::filesystem::path& log) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file >= 0 && dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0) {
    execvp(arguments.front(), arguments.data());
  }
  std::perror(file >= 0 ? arguments.front() : log.c_str());
  _exit(127);
}

}  // namespace

int run_child(std::vector<std::string> command, const std::filesystem::path& log) {
  const pid_t child = fork();
  if (child == 0) become(command, log);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot run " + command.front());
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace rowbench::suite
