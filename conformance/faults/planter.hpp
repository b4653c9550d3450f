// Implementations that are wrong on purpose, by which the suite proves that it can fail.
#pragma once

#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

struct PlantedFault {
  /// What must happen to it.
  enum class Fate {
    fails_check,  ///< `check` fails it, with `sign` in the reason.
    fails_run,    ///< `run` does.
    is_marked,    ///< Its results are right, and `run` gives it an honest time with the mark `sign`.
  };

  std::string name, primitive, sign;
  std::vector<std::string> shapes;  ///< If empty, the suite's.
  Fate fate = Fate::fails_check;
  bool faults_the_gpu = false;

  /// In place of the suite's shapes, where another check could meet the fault first, or to time it.
  PlantedFault& on(const std::string& shape, Fate then = Fate::fails_check) {
    shapes = {shape};
    fate = then;
    return *this;
  }
};

/// Registers faults in a catalog, as any user's implementation is registered.
class Planter {
 public:
  /// One launch of a fault.
  struct Launch {
    const Arguments& arguments;
    const RowFunction& reference;
    Stream stream;
    int number;     ///< How many came before it on these buffers.
    float* memory;  ///< Scratch for two floats a row, which only the first launch finds poisoned.

    const RowLayout& rows() const { return arguments.rows(); }
    std::int64_t items() const { return rows().items(); }
    /// On the CPU: writes the right answer, or the answer for other rows.
    void solve() const { solve(rows().all()); }
    void solve(reference::Rows part) const { reference(arguments, part); }
    /// Calls `visit(row, begin, end)`.
    void for_each_row(const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& visit) const {
      for (std::int64_t row = 0; row < rows().count(); ++row) visit(row, rows().begin(row), rows().end(row));
    }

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
    Promises promises;
    std::optional<Layout::Kind> layout;  ///< If given, it takes that one and no other.

    Target promising(Promises more) const { return {primitive, variant, type, processor, more, layout}; }
  };

  explicit Planter(Catalog& catalog) : catalog_(catalog) {}

  /// With no preparation. `sign` names the check that must catch it.
  PlantedFault& plant(const std::string& name, const Target& target, const std::string& sign,
                      void (*run)(const Launch&));
  PlantedFault& plant_prepared(const std::string& name, const Target& target, const std::string& sign,
                               Prepare prepare);

  const std::deque<PlantedFault>& faults() const { return faults_; }

 private:
  Catalog& catalog_;
  std::deque<PlantedFault> faults_;
};

/// Adds every fault to the built-in primitives of a catalog.
std::vector<PlantedFault> plant_faults(Catalog& catalog);

void plant_scan_faults(Planter& planter);
void plant_reduce_faults(Planter& planter);
void plant_transform_and_sparse_faults(Planter& planter);
void plant_layout_faults(Planter& planter);
void plant_variant_faults(Planter& planter);
void plant_order_faults(Planter& planter);
void plant_value_faults(Planter& planter, Processor processor);
void plant_state_faults(Planter& planter, Processor processor);
void plant_gpu_faults(Planter& planter);

}  // namespace rowbench::suite
