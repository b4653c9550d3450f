#include "bench/cases/kernel_files/python/function.hpp"

#include "bench/cases/kernel_files/python/problem.hpp"
#include "bench/run/workers/ask.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::python {

namespace {

using nlohmann::json;
using Counts = std::vector<std::int64_t>;
using Extent = Output::Extent;

/// A `Buffer` of buffers.py, in C order. A `pitch` is the distance between its rows, in elements of `fields`.
json buffer(const void* address, std::string_view type, std::int64_t width, Counts shape, int fields = 1,
            std::int64_t pitch = 0) {
  if (fields > 1) shape.push_back(fields);
  Counts strides(shape.size(), width);
  for (std::size_t axis = shape.size() - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * shape[axis];
  if (pitch > 0) strides.front() = pitch * fields * width;
  return {{"address", reinterpret_cast<std::uintptr_t>(address)},
          {"type", type},
          {"shape", shape},
          {"strides", strides}};
}

/// Gives each of a call's buffers the shape of its rows.
class Buffers {
 public:
  Buffers(const Arguments& arguments, const Variant& variant, Type type)
      : arguments_(arguments), layout_(arguments.layout), variant_(variant), type_(type) {}

  json inputs() const {
    json all = json::array();
    for (const RowsArgument& operand : arguments_.operands) {
      for (const std::optional<Type>& own : variant_.inputs) {
        const Type type = own.value_or(type_);
        all.push_back(buffer(arguments_.inputs[all.size()], name_of(type), size_of(type),
                             shape_of_items(operand.layout), 1, layout_.pitch));
      }
    }
    return all;
  }

  json outputs() const {
    json all = json::array();
    for (const Output& output : variant_.outputs) {
      const Type type = output.type.value_or(type_);
      all.push_back(buffer(arguments_.outputs[all.size()], name_of(type), size_of(type), shape_of(output),
                           output.fields, output.extent == Extent::items ? layout_.pitch : 0));
    }
    return all;
  }

  /// The arrays that say where rows begin, under the parameter that gets them.
  json marks() const {
    json all = json::object();
    if (layout_.is_marked()) {
      const bool has_keys = layout_.kind == Layout::Kind::keys;
      all[has_keys ? "keys" : "flags"].push_back(buffer(arguments_.marks, has_keys ? "i32" : "u8",
                                                        layout_.mark_bytes(), {arguments_.rows().items()}));
    } else if (arguments_.rows().ragged()) {
      for (const RowsArgument& rows : arguments_.operands)
        all["offsets"].push_back(buffer(rows.offsets, name_of(rows.offset_type), size_of(rows.offset_type),
                                        {rows.layout.count() + 1}));
    }
    return all;
  }

  /// The one that the rows run along.
  int axis() const { return shape_of_items(arguments_.rows()).size() == 1 ? 0 : 1; }

 private:
  Counts shape_of_items(const RowLayout& rows) const {
    if (rows.ragged() || layout_.is_marked()) return {rows.items()};
    if (layout_.kind == Layout::Kind::axis)
      return {rows.count() / layout_.inner, rows.columns(), layout_.inner};
    return {rows.count(), rows.columns()};
  }

  Counts shape_of(const Output& output) const {
    const RowLayout& rows = arguments_.rows();
    if (output.extent == Extent::items) return shape_of_items(rows);
    if (output.extent == Extent::rows && layout_.kind == Layout::Kind::axis)
      return {rows.count() / layout_.inner, layout_.inner};
    std::int64_t items = 0;
    for (const RowsArgument& operand : arguments_.operands) items += operand.layout.items();
    return {output.count(rows.count(), items) / output.fields};
  }

  const Arguments& arguments_;
  const Layout& layout_;
  const Variant& variant_;
  Type type_;
};

std::function<void(Stream)> method_of(const Object& call, const char* method, bool on_gpu) {
  return [=](Stream stream) { call_in_kernel(call, method, stream, on_gpu); };
}

}  // namespace

Object call_in_kernel(const Object& object, const char* method, Stream stream, bool on_gpu) try {
  return object.call(method, stream);
} catch (const Error& error) {
  if (on_gpu) throw GpuError(error.what());
  throw WrongResult(error.what());
}

Contents contents_of(const std::string& file, const Supervision& loading) {
  find_interpreter();
  const auto describe = [&] {
    return Object::harness().call("describe", std::filesystem::absolute(file)).text();
  };
  const json described = json::parse(ask_worker(describe, loading, "cannot load " + file + ": "));
  Contents contents{decode_text<std::vector<Function>>(described.at("functions").dump())};
  for (const json& problem : described.at("problems"))
    contents.problems.push_back(definition_from(problem, file));
  return contents;
}

Prepare call_of(const std::string& file, const Function& function, const Variant& variant, Type type) {
  return [path = std::filesystem::absolute(file), function, variant, type](const Arguments& arguments) {
    const Buffers buffers(arguments, variant, type);
    const bool returns = function.arrays == arguments.inputs.size();
    json request{{"path", path},
                 {"name", function.name},
                 {"variant", function.variant},
                 {"type", name_of(type)},
                 {"on_gpu", function.on_gpu},
                 {"stream", reinterpret_cast<std::uintptr_t>(arguments.stream)},
                 {"returns", returns},
                 {"inputs", buffers.inputs()},
                 {"outputs", buffers.outputs()},
                 {"marks", buffers.marks()},
                 {"partly_used", json::array()}};
    if (contains(function.layouts, "axis")) request["axis"] = buffers.axis();
    for (std::size_t i = 0; i < variant.outputs.size(); ++i) {
      if (variant.outputs[i].extent == Extent::entries) request["partly_used"].push_back(i);
    }
    const Object call = Object::harness().call("Call", request.dump());
    return Call{.launch = method_of(call, "launch", function.on_gpu),
                .finish = returns ? method_of(call, "finish", function.on_gpu) : nullptr,
                .is_direct = true};
  };
}

}  // namespace rowbench::suite::python
