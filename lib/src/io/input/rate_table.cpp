#include <fmt/format.h>

#include "io/input/cells.hpp"
#include "io/input/column_names.hpp"
#include "io/input/layout.hpp"
#include "io/input/rate_log.hpp"

namespace sgdcert::input {
namespace {

Rows rates_on_one_line(InputFile& file, const Layout& layout, const Columns& columns) {
  const Rows rows = read_rows(file, layout, {columns.unlabelled()});
  if (rows.table->rows() > 1) {
    throw InputError(
        fmt::format(
            "this log has {} columns and no header; give their numbers with --step-column and --rate-column",
            layout.width),
        Place{file.name(), layout.first_row_line});
  }
  Rows rates{std::make_shared<DecimalTable>(1), file.name()};
  for (const std::size_t column : rows.columns) rates.table->push_cell(*rows.table, 0, column);
  return rates;
}

}  // namespace

RateLog read_rate_table(InputFile& file, const LogOptions& options) {
  const Layout layout = find_layout(file, Width::one_or_more, options.header);
  const Columns columns{file.name(), layout.names, layout.width};
  if (layout.names.empty() && layout.width > 2 && options.rate_column.empty()) {
    return {rates_on_one_line(file, layout, columns), "on one line"};
  }
  const LogColumns log = log_columns(columns, layout.first_row, options);
  // Loggers write a row for each metric, and leave the other cells empty.
  RowRules rules{.columns = {log.rate},
                 .skips_empty = layout.width > 1 && !log.step_is_label,
                 .constant_columns = log.series};
  if (log.step) rules.columns.insert(rules.columns.begin(), *log.step);
  return {read_rows(file, layout, rules),
          layout.width == 1 && layout.names.empty() ? "one a line" : "from " + layout.column_text(log.rate),
          log.step ? layout.column_text(*log.step) : "", log.step_is_label};
}

}  // namespace sgdcert::input
