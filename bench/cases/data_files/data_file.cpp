#include "bench/cases/data_files/data_file.hpp"

#include <filesystem>

#include "bench/cases/data_files/matrix_market.hpp"
#include "bench/cases/data_files/messages.hpp"
#include "bench/cases/data_files/npy.hpp"
#include "bench/cases/data_files/npz.hpp"

namespace rowbench::suite {
namespace {

constexpr std::string_view gzip_ending = ".gz";

/// The opening of a kind of file that is often mistaken for one of ours.
struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view advice;
};

constexpr std::array<Signature, 7> signatures{{
    {4, {"\0\0\0\0{", 5}, "it is a safetensors file; save one of its tensors with numpy.save"},
    {257, "ustar", "it is a tar archive; unpack it"},
    {0, "BZh", "it is packed with bzip2; unpack it, or use gzip"},
    {1, "7zXZ", "it is packed with xz; unpack it, or use gzip"},
    {0, "\xff\xfe", "it is UTF-16 text; save it as UTF-8"},
    {0, "\xfe\xff", "it is UTF-16 text; save it as UTF-8"},
    {0, "version https://git-lfs", "it is a Git LFS pointer; fetch the data with 'git lfs pull'"},
}};

std::string why_unreadable(std::string_view opening) {
  if (opening.empty()) return "it is empty";
  for (const auto& [offset, bytes, advice] : signatures) {
    if (opening.size() > offset && opening.substr(offset).starts_with(bytes)) return std::string(advice);
  }
  return "it is neither .npy nor Matrix Market, which begins with %%MatrixMarket; it begins with " +
         excerpt(opening.substr(0, opening.find_first_of("\r\n", 1)));
}

}  // namespace

std::pair<std::string, std::string> split_off_array(const std::string& path) {
  constexpr std::string_view mark = ".npz:";
  const std::size_t found = path.rfind(mark);
  if (std::error_code ignored; found == std::string::npos || std::filesystem::exists(path, ignored))
    return {path, ""};
  return {path.substr(0, found + mark.size() - 1), path.substr(found + mark.size())};
}

DataFile DataFile::read(const std::string& path) {
  return about_file(path, [&]() -> DataFile {
    const auto [file, array] = split_off_array(path);
    ByteStream stream(file);
    if (stream.opening().starts_with(zip_magic)) {
      FileTensor tensor = read_npz(stream, array);
      const Format format = tensor.sparse() ? Format::matrix_market : Format::npy;
      return {path, format, std::move(tensor)};
    }
    if (!array.empty()) throw InputError("it is not a zip archive, so it has no named arrays");
    if (stream.opening().starts_with(npy_magic)) return {path, Format::npy, read_npy(stream)};
    if (is_matrix_market(stream.opening())) return {path, Format::matrix_market, read_matrix_market(stream)};
    throw InputError(why_unreadable(stream.opening()));
  });
}

std::string DataFile::bytes() const {
  std::string plain = format == Format::npy ? npy_bytes(tensor) : matrix_market_text(tensor);
  if (path.ends_with(gzip_ending)) return gzip(plain);
  return plain;
}

std::optional<Format> format_named_by(std::string_view path) {
  if (path.ends_with(gzip_ending)) path.remove_suffix(gzip_ending.size());
  if (path.ends_with(".npy")) return Format::npy;
  if (path.ends_with(".mtx")) return Format::matrix_market;
  return std::nullopt;
}

}  // namespace rowbench::suite
