// The user's Python, loaded into a worker at run time, so that the program is built against none. It has the
// part of python/rowbench that kernel files need, which the program carries.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace rowbench::suite::python {

/// An exception of Python's, as one line.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Asks `$ROWBENCH_PYTHON`, or python3, where it is installed, once for all later workers. Throws InputError.
void find_interpreter();

/// The program that it found.
const std::string& executable();

/// The name and the source of each module that the program carries, in an order in which they can be
/// imported.
const std::vector<std::pair<std::string, std::string_view>>& carried_modules();

/// A Python object, which any thread may use. Its functions throw Error.
class Object {
 public:
  /// The module `rowbench.judge.harness`. The first call starts the interpreter.
  static Object harness();

  Object call(const char* method, const std::string& argument) const;
  Object call(const char* method, const void* address) const;
  /// Its `str`.
  std::string text() const;

 private:
  /// Takes over a reference, or throws the pending exception for a null one.
  explicit Object(void* reference);

  std::shared_ptr<void> reference_;
};

}  // namespace rowbench::suite::python
