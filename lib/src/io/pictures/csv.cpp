#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "sgdcert/io/pictures.hpp"
#include "sgdcert/io/write.hpp"
#include "sgdcert/numeric/decimal.hpp"

namespace sgdcert {
namespace {

/// A spreadsheet runs a cell that starts like a formula, even in quotes, but not after an apostrophe.
std::string text_cell(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  const bool is_formula = first != std::string::npos && text.find_first_of("=+-@") == first;
  std::ostringstream cell;
  cell << std::quoted((is_formula ? "'" : "") + printable(text), '"', '"');
  return cell.str();
}

}  // namespace

std::string to_csv(const std::vector<Curve>& curves, int digits) {
  std::string text = "run,schedule,quantity,k,lo,hi\n";
  for (const Curve& curve : curves) {
    const std::string head =
        fmt::format("{},{},{}", curve.run + 1, text_cell(curve.schedule), text_cell(curve.name));
    for (const Curve::Point& point : curve.points) {
      const DecimalEnds ends = to_decimal(point.value, digits);
      text += fmt::format("{},{},{},{}\n", head, point.index.get_str(), ends.lo, ends.hi);
    }
  }
  return text;
}

}  // namespace sgdcert
