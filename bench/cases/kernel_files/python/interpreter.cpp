#include "bench/cases/kernel_files/python/interpreter.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "conformance/model/errors.hpp"

namespace rowbench::suite::python {

namespace assets {
extern const std::string_view answers_py, buffers_py, declarations_py, files_py, harness_py, kernelbench_py,
    problem_calls_py, problems_py, reference_py;
}

namespace {

struct Installation {
  std::string executable, library;
};

Installation ask_for_installation() {
  constexpr const char* command = R"sh(exec 2>&1; "${ROWBENCH_PYTHON:-python3}" -c '
import sys, sysconfig
if sys.version_info < (3, 10): sys.exit("it is older than 3.10")
print("\n%s\n%s/libpython%s.so.1.0" % (sys.executable, *sysconfig.get_config_vars("LIBDIR", "LDVERSION")))')sh";
  std::FILE* pipe = popen(command, "r");
  if (pipe == nullptr) throw std::system_error(errno, std::generic_category(), "cannot run Python");
  std::string output(1 << 16, '\0');
  output.resize(std::fread(output.data(), 1, output.size(), pipe));
  output.erase(output.find_last_not_of('\n') + 1);
  if (pclose(pipe) != 0)
    throw InputError(fmt::format("cannot use Python; set ROWBENCH_PYTHON to one: {}", output));

  Installation found;  // The last two lines, since its start may print warnings.
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) found = {found.library, line};
  if (!std::filesystem::exists(found.library)) {
    throw InputError(
        fmt::format("{} lacks its shared library, {}; install that, or set ROWBENCH_PYTHON to another",
                    found.executable, found.library));
  }
  return found;
}

const Installation& installation() {
  static const Installation found = ask_for_installation();
  return found;
}

/// The functions that are needed of CPython's stable ABI. A `void*` is a `PyObject*`.
class Api {
  /// Global, since extension modules expect these functions of the process.
  static void* load() {
    void* library = dlopen(installation().library.c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (library == nullptr) throw Error(dlerror());
    return library;
  }

  template <class Function>
  Function* find(const char* name) const {
    void* function = dlsym(library_, name);
    if (function == nullptr) throw Error(dlerror());
    return reinterpret_cast<Function*>(function);
  }

  void* library_ = load();
  std::wstring program_ = std::filesystem::path(installation().executable).wstring();

 public:
  int (*lock)() = find<int()>("PyGILState_Ensure");
  void (*unlock)(int) = find<void(int)>("PyGILState_Release");
  void (*release)(void*) = find<void(void*)>("Py_DecRef");
  void* (*import_module)(const char*) = find<void*(const char*)>("PyImport_ImportModule");
  void* (*call)(void*, const char*, const char*,
                ...) = find<void*(void*, const char*, const char*, ...)>("PyObject_CallMethod");
  void* (*str)(void*) = find<void*(void*)>("PyObject_Str");
  const char* (*utf8)(void*, void*) = find<const char*(void*, void*)>("PyUnicode_AsUTF8AndSize");

  /// Starts the interpreter, which is never stopped: a worker just ends, and so nothing may wait in a buffer.
  Api() {
    setenv("PYTHONUNBUFFERED", "1", 1);
    find<void(const wchar_t*)>("Py_SetProgramName")(
        program_.c_str());  // By which it finds a virtual environment.
    find<void(int)>("Py_InitializeEx")(0);
    for (const auto& [name, source] : carried_modules()) add_module(name.c_str(), source);
    find<void*()>("PyEval_SaveThread")();
  }

  /// Clears the pending exception, and returns it.
  void* take_exception() const {
    void *type = nullptr, *value = nullptr, *traceback = nullptr;
    for (const char* step : {"PyErr_Fetch", "PyErr_NormalizeException"})
      find<void(void**, void**, void**)>(step)(&type, &value, &traceback);
    if (traceback != nullptr) find<int(void*, void*)>("PyException_SetTraceback")(value, traceback);
    release(type);
    release(traceback);
    return value;
  }

 private:
  void add_module(const char* name, std::string_view source) const {
    constexpr int file_input = 257;
    void* code = find<void*(const char*, const char*, int)>("Py_CompileString")(std::string(source).c_str(),
                                                                                name, file_input);
    if (code == nullptr || find<void*(const char*, void*)>("PyImport_ExecCodeModule")(name, code) == nullptr)
      throw Error(fmt::format("cannot import {}: {}", name, utf8(str(take_exception()), nullptr)));
  }
};

const Api& api() {
  static const Api started;
  return started;
}

/// Holds the global interpreter lock.
class Lock {
 public:
  Lock() = default;
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { api_.unlock(state_); }

 private:
  const Api& api_ = api();
  int state_ = api_.lock();
};

void release(void* reference) {
  const Lock lock;
  api().release(reference);
}

}  // namespace

void find_interpreter() { installation(); }

const std::string& executable() { return installation().executable; }

const std::vector<std::pair<std::string, std::string_view>>& carried_modules() {
  static const std::vector<std::pair<std::string, std::string_view>> all{
      {"rowbench.problems", assets::problems_py},
      {"rowbench.declarations", assets::declarations_py},
      {"rowbench.judge.buffers", assets::buffers_py},
      {"rowbench.judge.kernelbench", assets::kernelbench_py},
      {"rowbench.judge.files", assets::files_py},
      {"rowbench.judge.answers", assets::answers_py},
      {"rowbench.judge.reference", assets::reference_py},
      {"rowbench.judge.problem_calls", assets::problem_calls_py},
      {"rowbench.judge.harness", assets::harness_py},
      {"rowbench",
       "from rowbench.declarations import implements\nfrom rowbench.problems import Input, problem"}};
  return all;
}

Object::Object(void* reference) : reference_(reference, release) {
  if (reference != nullptr) return;
  const Object exception(api().take_exception());
  void* explanation = api().call(harness().reference_.get(), "explain", "(O)", exception.reference_.get());
  throw Error(Object(explanation).text());
}

Object Object::harness() {
  const Lock lock;
  return Object(api().import_module("rowbench.judge.harness"));
}

Object Object::call(const char* method, const std::string& argument) const {
  const Lock lock;
  return Object(api().call(reference_.get(), method, "(s)", argument.c_str()));
}

Object Object::call(const char* method, const void* address) const {
  const Lock lock;
  return Object(api().call(reference_.get(), method, "(k)", reinterpret_cast<unsigned long>(address)));
}

std::string Object::text() const {
  const Lock lock;
  return api().utf8(Object(api().str(reference_.get())).reference_.get(), nullptr);
}

}  // namespace rowbench::suite::python
