#include <utf8.h>

#include "sgdcert/io/write.hpp"

namespace sgdcert {

std::string printable(std::string_view text) {
  std::string result;
  const std::string valid = utf8::replace_invalid(std::string(text));
  for (auto next = valid.begin(); next != valid.end();) {
    const auto begin = next;
    const char32_t code = utf8::next(next, valid.end());
    const bool control = (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7F && code < 0xA0);
    result += control || code == 0xFFFE || code == 0xFFFF ? "\uFFFD" : std::string_view(begin, next);
  }
  return result;
}

}  // namespace sgdcert
