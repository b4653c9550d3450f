#pragma once

#include "bench/cases/data_files/dataset.hpp"

namespace rowbench::suite {

/// The files that the outputs of one call on a dataset become.
class ResultFiles {
 public:
  /// Throws InputError, before any work is done, unless these paths suit the workload's outputs.
  ResultFiles(const Dataset& dataset, const Workload& workload, const std::vector<std::string>& paths);

  /// One for each path, from the call's outputs. Throws WrongResult if a sparse result is no matrix.
  std::vector<DataFile> filled_with(const std::vector<Array>& outputs) const;

 private:
  bool sparse_;
  std::vector<DataFile> blanks_;  ///< Complete but for their values.
};

}  // namespace rowbench::suite
