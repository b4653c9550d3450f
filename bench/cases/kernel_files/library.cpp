#include "bench/cases/kernel_files/library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <cstring>
#include <sstream>

#include "bench/run/workers/ask.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

constexpr const char *describe_name = "rowbench_describe", *scratch_name = "rowbench_scratch_bytes";

void* load(const std::filesystem::path& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

template <class Function>
Function* function_in(void* library, const std::string& name) {
  return reinterpret_cast<Function*>(dlsym(library, name.c_str()));
}

/// The names of what a library exports and imports, each ended by a null.
std::string dynamic_strings(void* library) {
  link_map* map = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0) throw std::runtime_error(dlerror());
  const char* strings = nullptr;
  std::size_t size = 0;
  for (const auto* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) std::memcpy(&strings, &entry->d_un.d_ptr, sizeof strings);
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  return {strings, size};
}

/// Also as C++ spells it, where ROWBENCH_KERNEL was left out.
bool is_named_as_a_kernel(const std::string& symbol) {
  const std::size_t begin = symbol.starts_with("_Z") ? symbol.find_first_not_of("0123456789", 2) : 0;
  return begin < symbol.size() && symbol.substr(begin).starts_with("rowbench_") && symbol != describe_name &&
         symbol != scratch_name;
}

struct Contents {
  std::vector<int> description_bytes;
  std::vector<std::string> functions;
  ROWBENCH_FIELDS(description_bytes, functions)
};

Contents inspect(const std::filesystem::path& path) {
  void* library = load(path);
  rowbench_description description{};
  if (auto* describe = function_in<void(rowbench_description*)>(library, describe_name))
    describe(&description);
  const auto* bytes = reinterpret_cast<const unsigned char*>(&description);
  Contents contents{{bytes, bytes + sizeof description}};
  std::istringstream symbols(dynamic_strings(library));
  for (std::string symbol; std::getline(symbols, symbol, '\0');) {
    if (is_named_as_a_kernel(symbol) && dlsym(library, symbol.c_str()) != nullptr)
      contents.functions.push_back(symbol);
  }
  return contents;
}

rowbench_call without_buffers(const Arguments& arguments) {
  const RowLayout& first = arguments.rows();
  rowbench_call call{.rows = first.count(),
                     .items = first.items(),
                     .columns = first.columns(),
                     .inner = arguments.layout.inner,
                     .pitch = arguments.layout.pitch};
  if (arguments.inputs.size() > std::size(call.inputs) ||
      arguments.outputs.size() > std::size(call.outputs) ||
      arguments.operands.size() > std::size(call.operands) || arguments.sizes.size() > std::size(call.sizes))
    throw Skip("this variant has more buffers or axes than a rowbench_call holds");
  std::ranges::copy(arguments.sizes, call.sizes);
  std::ranges::transform(arguments.operands, call.operands, [](const RowsArgument& rows) {
    return rowbench_layout{.items = rows.layout.items(),
                           .columns = rows.layout.columns(),
                           .host_offsets = rows.layout.all().offsets};
  });
  return call;
}

void add_buffers(rowbench_call& call, const Arguments& arguments) {
  std::ranges::copy(arguments.inputs, call.inputs);
  std::ranges::copy(arguments.outputs, call.outputs);
  if (arguments.layout.kind == Layout::Kind::flags)
    call.head_flags = static_cast<const std::uint8_t*>(arguments.marks);
  if (arguments.layout.kind == Layout::Kind::keys)
    call.keys = static_cast<const std::int32_t*>(arguments.marks);
  for (std::size_t i = 0; i < arguments.operands.size(); ++i) {
    const RowsArgument& rows = arguments.operands[i];
    if (rows.offset_type == Type::i64) {
      call.operands[i].wide_offsets = static_cast<const std::int64_t*>(rows.offsets);
    } else {
      call.operands[i].offsets = static_cast<const std::int32_t*>(rows.offsets);
    }
  }
}

}  // namespace

KernelLibrary::KernelLibrary(std::shared_ptr<const std::filesystem::path> path, const std::string& file,
                             const Supervision& loading)
    : path_(std::move(path)) {
  const Contents contents =
      ask_worker([&] { return inspect(*path_); }, loading, "cannot load " + file + ": ");
  std::ranges::copy(contents.description_bytes, reinterpret_cast<unsigned char*>(&description_));
  functions_ = contents.functions;
}

Prepare KernelLibrary::call_of(const std::string& function, Processor processor) const {
  return [path = path_, function, processor](const Arguments& arguments) {
    void* library = load(*path);
    auto* kernel = function_in<int(const rowbench_call*)>(library, function);
    if (kernel == nullptr)
      throw std::runtime_error(fmt::format("{} no longer has {}", path->string(), function));
    rowbench_call call = without_buffers(arguments);
    if (auto* scratch_bytes = function_in<std::size_t(const rowbench_call*)>(library, scratch_name))
      call.scratch = arguments.allocate(scratch_bytes(&call));
    add_buffers(call, arguments);

    const auto launch = [=](Stream stream) {
      rowbench_call on_stream = call;
      on_stream.stream = stream;
      const int status = kernel(&on_stream);
      if (status == 0) return;
      const std::string complaint = fmt::format("{} returned {}", function, status);
      if (processor == Processor::gpu) throw GpuError(complaint);
      throw WrongResult(complaint);
    };
    return Call{.launch = launch, .is_direct = true};
  };
}

}  // namespace rowbench::suite
