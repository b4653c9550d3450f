#include "bench/util/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <functional>
#include <system_error>

namespace rowbench::suite {
namespace {

/// The child calls `redirect` first, which returns whether it could.
pid_t start(std::vector<std::string>& command, const std::function<bool()>& redirect) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (redirect()) {
    execvp(arguments.front(), arguments.data());
    std::perror(arguments.front());
  }
  _exit(127);
}

}  // namespace

Conversation::Conversation(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  const auto redirect = [&] {
    return dup2(ends[1], STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
  };
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 || start(command, redirect) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + command.front());
  close(ends[1]);
  socket_ = ends[0];
}

Conversation::~Conversation() { close(socket_); }

void Conversation::say(std::string line) const {
  line += '\n';
  for (std::string_view left = line; !left.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(send(socket_, left.data(), left.size(), MSG_NOSIGNAL));
    if (count < 0) return;
    left.remove_prefix(count);
  }
}

std::optional<std::string> Conversation::hear() const {
  std::string line;
  while (!line.ends_with('\n')) {
    std::array<char, 4096> piece;
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket_, piece.data(), piece.size(), 0));
    if (count <= 0) return std::nullopt;
    line.append(piece.data(), count);
  }
  return line;
}

int run_child(std::vector<std::string> command, const std::filesystem::path& log) {
  const pid_t child = start(command, [&] {
    const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) std::perror(log.c_str());
    return file >= 0 && dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0;
  });
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot run " + command.front());
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace rowbench::suite
