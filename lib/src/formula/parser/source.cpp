#include "formula/parser/source.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sgdcert::parser {

Source::Source(std::string_view text, std::string file) : text_(text), file_(std::move(file)) {
  if (text_.size() > max_bytes) {
    throw InputError(fmt::format("the text is longer than the limit of {} MiB", max_bytes >> 20),
                     Place{.file = file_});
  }
  if (constexpr std::string_view mark = "\uFEFF"; text_.starts_with(mark)) text_.remove_prefix(mark.size());
  for (std::size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n' || (text_[at] == '\r' && text_.substr(at, 2) != "\r\n")) {
      line_starts_.push_back(at + 1);
    }
  }
}

std::size_t Source::line(std::string_view part) const {
  const auto offset = static_cast<std::size_t>(part.data() - text_.data());
  return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
}

Place Source::place(std::string_view part) const {
  const std::size_t number = line(part);
  const std::string_view rest = text_.substr(line_starts_[number - 1]);
  const std::size_t before =
      std::count_if(rest.data(), part.data(), [](char byte) { return (byte & 0xC0) != 0x80; });
  return {file_, number, before + 1, std::string(rest.substr(0, rest.find_first_of("\r\n")))};
}

void Source::fail(std::string_view part, const std::string& cause) const {
  throw InputError(cause, place(part));
}

}  // namespace sgdcert::parser
