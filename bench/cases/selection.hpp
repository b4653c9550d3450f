#pragma once

#include <string>
#include <vector>

#include "bench/cases/suites.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// The user's choice of cases. An empty list leaves the choice to the suite.
struct Selection {
  std::string suite = "standard";
  std::vector<std::string> primitives;
  std::vector<std::string> variants;  ///< These and `types` run on all the suite's shapes.
  std::vector<std::string> types;
  std::vector<std::string> shapes;  ///< Any shapes, in place of the suite's.
  std::vector<std::string> implementations;
  std::string filter;                     ///< A regular expression to find in the case's name.
  InputPaths files;                       ///< The user's own data, in place of any shape.
  int sms = usual_sms;                    ///< Of the GPU, on which some checked shapes depend.
  int architecture = usual_architecture;  ///< Likewise: that for which the code that it runs was compiled.
  std::string timing = "cold";            ///< Any other is added to each shape, as a modifier.
  bool names_suite = false;               ///< `suite` is the user's choice, and not the default.
};

/// The selected cases, those of one workload together. Throws InputError for an unknown name, a bad shape,
/// filter or file, or a selection that matches nothing. It starts no thread, so a supervisor may call it.
/// Where implementations come from files, the workloads are those that they offer, and they are always
/// chosen.
std::vector<Case> select_cases(const Catalog& catalog, const Selection& selection, Purpose purpose);

/// What the user named and no case has, as "--shape 2x37x3". A verdict names a primitive without this.
std::vector<std::string> left_out_of(const std::vector<Case>& cases, const Selection& selection);

/// Throws InputError if there is no such type.
Type type_named(std::string_view name);

std::vector<const Implementation*> from_files(const Primitive& primitive);

/// The names of those that files offer; with no file, of all.
std::vector<std::string> primitives_in_question(const Catalog& catalog);

/// Whether those from files, `own`, are timed beside it: `tuned`, a peer, or `host` for one on the CPU.
bool is_rival(const Implementation& other, const std::vector<const Implementation*>& own);

/// Does nothing if the catalog has no implementation from a file. Throws InputError if a file offers none of
/// the workloads, lest the verdict on others pass for its own.
void keep_what_files_offer(std::vector<Workload>& workloads, const Catalog& catalog);

}  // namespace rowbench::suite
