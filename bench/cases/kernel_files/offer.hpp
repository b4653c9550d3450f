// What a kernel file offers, whatever its language.
#pragma once

#include <string>

#include <rowbench/kernel.h>

#include "bench/run/workers/supervisor.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

struct Offer {
  std::string primitive;
  Implementation implementation;
};

/// A promise that a kernel file can make: its name in Python, and its field in C and in the catalog.
struct FilePromise {
  std::string name;
  bool rowbench_description::*described;
  bool Promises::*promised;
};
const std::vector<FilePromise>& file_promises();

/// Throws InputError in a build without it.
void require_cuda_for(const std::string& file);

/// As yet with no calls. Throws InputError.
Implementation described(const std::string& file, const std::string& name, const rowbench_description& own);

/// What a .c, .cpp, .cu or .so file offers, under its stem. Throws InputError.
std::vector<Offer> offers_of_compiled(const std::string& file, const Catalog& catalog,
                                      const Supervision& loading);

/// What a .py file offers, under its functions' names. Its problems join the catalog, but for those that are
/// `given` by other files. Throws InputError.
std::vector<Offer> offers_of_python(const std::string& file, Catalog& catalog,
                                    const std::vector<std::string>& given, const Supervision& loading);

/// Throws InputError.
void add_problem(Definition problem, Catalog& catalog);
/// Adds those of a file of problems, and returns their names. Throws InputError.
std::vector<std::string> add_problems_of(const std::string& file, Catalog& catalog,
                                         const Supervision& loading);

/// Offers the reference itself, on the processor of the problem's first kernel.
void add_peers(Primitive& problem);

/// Ends a complaint about an unknown primitive.
inline constexpr std::string_view problem_hint =
    "; for an operation of your own, see rowbench.problem and --problem";

}  // namespace rowbench::suite
