#include "bench/cases/data_files/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "bench/cases/data_files/convert.hpp"
#include "bench/cases/data_files/messages.hpp"
#include "bench/cases/data_files/npy_header.hpp"

namespace rowbench::suite {
namespace {

static_assert(std::endian::native == std::endian::little, "as every host of CUDA is");

/// How a file stores one element.
struct Element {
  std::string_view code;  ///< NumPy's kind and size.
  Type type;              ///< What it is read as.

  std::int64_t size() const { return code.back() - '0'; }
};

/// NumPy saves the bfloat16 of JAX and ml_dtypes as two raw bytes, `V2`. Other writers name it.
constexpr std::array<Element, 13> elements{{{"i2", Type::i16},
                                            {"u2", Type::u16},
                                            {"i4", Type::i32},
                                            {"u4", Type::u32},
                                            {"i8", Type::i64},
                                            {"u8", Type::u64},
                                            {"f2", Type::f16},
                                            {"f4", Type::f32},
                                            {"f8", Type::f64},
                                            {"V2", Type::bf16},
                                            {"b1", Type::i32},
                                            {"i1", Type::i32},
                                            {"u1", Type::i32}}};

std::string_view describe_kind(std::string_view code) {
  if (code.starts_with('c')) return "complex numbers";
  if (code.starts_with('O')) return "Python objects";
  if (code.starts_with('S') || code.starts_with('U')) return "strings";
  if (code.starts_with('M') || code.starts_with('m')) return "dates or times";
  return "an unsupported type";
}

Element element_of(std::string_view descr) {
  std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code == "bfloat16") code = "V2";
  for (const Element& element : elements) {
    if (element.code == code) return element;
  }
  throw InputError(
      fmt::format("it holds {} ({}); rowbench takes booleans, integers and floats of up to 64 bits",
                  describe_kind(code), excerpt(descr)));
}

std::string read_header_bytes(ByteStream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  if (stream.read(std::as_writable_bytes(std::span(bytes))) < count) {
    throw InputError("it is truncated: it ends inside its header");
  }
  return bytes;
}

NpyHeader read_header(ByteStream& stream) {
  constexpr std::uint32_t longest_header = 1 << 20;
  const std::string version = read_header_bytes(stream, npy_magic.size() + 2).substr(npy_magic.size());
  const int major = static_cast<unsigned char>(version[0]), minor = static_cast<unsigned char>(version[1]);
  if (major < 1 || major > 3 || minor != 0) {
    throw InputError(fmt::format("its .npy version is {}.{}; rowbench reads 1.0, 2.0 and 3.0", major, minor));
  }
  std::uint32_t length = 0;
  read_header_bytes(stream, major == 1 ? 2 : 4).copy(reinterpret_cast<char*>(&length), sizeof length);
  if (length > longest_header) throw InputError(fmt::format("it claims a header of {} bytes", length));
  return NpyHeader::parse(read_header_bytes(stream, length));
}

/// Reads the rest of the stream, as it is, into the front of a new array.
Array read_data(ByteStream& stream, const NpyHeader& header, Element element) {
  const std::int64_t count = count_items(header.shape), bytes = count * element.size();
  const std::string claim =
      fmt::format("the shape {} of '{}'", format_dimensions(header.shape), header.descr);
  const auto truncated = [&] {
    return InputError(fmt::format("it is truncated: {} takes {} bytes, and it has fewer", claim, bytes));
  };
  if (bytes > stream.most_bytes()) throw truncated();
  require_memory(count * size_of(element.type) * (header.fortran_order ? 2 : 1), claim);
  Array values(element.type, count);
  if (std::cmp_less(stream.read(values.bytes().first(bytes)), bytes)) throw truncated();
  if (std::array<std::byte, 1> more{}; stream.read(more) > 0) {
    throw InputError(fmt::format("it goes on after the {} bytes that {} takes", bytes, claim));
  }
  return values;
}

/// Spreads the bytes at the front of the array over its i32 elements, from the back so that none is lost.
void widen_bytes(const Array& values, Element element) {
  const bool boolean = element.code == "b1", has_sign = element.code == "i1";
  for (std::int64_t i = values.count() - 1; i >= 0; --i) {
    const std::int32_t byte = values.data<std::uint8_t>()[i];
    values.data<std::int32_t>()[i] = boolean ? std::min(byte, 1) : has_sign && byte > 127 ? byte - 256 : byte;
  }
}

void swap_byte_order(const Array& values) {
  const std::int64_t size = size_of(values.type());
  for (auto element = values.bytes().begin(); element != values.bytes().end(); element += size) {
    std::reverse(element, element + size);
  }
}

}  // namespace

FileTensor read_npy(ByteStream& stream) {
  const NpyHeader header = read_header(stream);
  const Element element = element_of(header.descr);
  const Array values = read_data(stream, header, element);
  if (element.size() == 1) {
    widen_bytes(values, element);
  } else if (header.descr.starts_with('>')) {
    swap_byte_order(values);
  }
  return {header.shape, header.fortran_order ? to_row_major(values, header.shape) : values};
}

std::string read_npy_word(ByteStream& stream) {
  const NpyHeader header = read_header(stream);
  if (header.descr.find_first_of("SU") != 1 || count_items(header.shape) != 1)
    throw InputError("it does not hold one string");
  std::string word(64, '\0');
  word.resize(stream.read(std::as_writable_bytes(std::span(word))));
  std::erase(word, '\0');
  return word;
}

std::string npy_bytes(const FileTensor& tensor) {
  const Array values = tensor.values.type() == Type::bf16 ? converted(tensor, Type::f32) : tensor.values;
  const Element& element = *std::find_if(elements.begin(), elements.end(),
                                         [&](const Element& known) { return known.type == values.type(); });
  std::string header = NpyHeader{fmt::format("<{}", element.code), false, tensor.dimensions}.text();

  // Spaces and a newline end the header, so that the data is aligned.
  constexpr std::size_t alignment = 64, preamble = npy_magic.size() + 4;
  header.append(alignment - 1 - (preamble + header.size()) % alignment, ' ').push_back('\n');
  std::string bytes(npy_magic);
  bytes += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  bytes.append(header).append(values.data<char>(), values.bytes().size());
  return bytes;
}

}  // namespace rowbench::suite
