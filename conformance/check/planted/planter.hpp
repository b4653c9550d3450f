// Implementations that are wrong on purpose, by which the suite proves that it can fail.
#pragma once

#include "conformance/select/selection.hpp"

namespace rowbench::suite {

struct PlantedFault {
  std::string name;
  Selection selection;  ///< Its cases, for checking.
};

/// Registers faults in a catalog, as any user's implementation is registered.
class Planter {
 public:
  /// One launch of a fault.
  struct Launch {
    const Arguments& arguments;
    const RowFunction& reference;
    Stream stream;

    const RowLayout& rows() const { return arguments.rows(); }
    std::int64_t items() const { return rows().items(); }
    /// On the CPU: writes the right answer, or the answer for other rows.
    void solve() const { solve(rows().all()); }
    void solve(reference::Rows part) const { reference(arguments, part); }

    template <class T = float>
    const T* in(std::size_t index = 0) const {
      return arguments.input<T>(index);
    }
    template <class T = float>
    T* out(std::size_t index = 0) const {
      return arguments.output<T>(index);
    }
  };

  struct Target {
    std::string primitive, variant;
    Type type = Type::f32;
    Processor processor = Processor::cpu;
  };

  explicit Planter(Catalog& catalog) : catalog_(catalog) {}

  PlantedFault& plant(const std::string& name, const Target& target, const Promises& promises,
                      void (*run)(const Launch&));
  PlantedFault& plant(const std::string& name, const Target& target, void (*run)(const Launch&)) {
    return plant(name, target, {}, run);
  }

  const std::vector<PlantedFault>& faults() const { return faults_; }

 private:
  Catalog& catalog_;
  std::vector<PlantedFault> faults_;
};

/// Adds every fault to the built-in primitives of a catalog.
std::vector<PlantedFault> plant_faults(Catalog& catalog);

void plant_scan_faults(Planter& planter);
void plant_reduce_faults(Planter& planter);
void plant_transform_and_sparse_faults(Planter& planter);
void plant_gpu_faults(Planter& planter);

}  // namespace rowbench::suite
