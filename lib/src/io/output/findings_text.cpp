// Documents as text for a terminal.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/output/shown.hpp"
#include "sgdcert/io/write.hpp"

namespace sgdcert {
namespace {

using output::details;
using output::headline;

class Page {
 public:
  explicit Page(int digits) : digits_(digits) {}

  std::string text() const { return printable(text_); }

  void line(std::size_t indent, std::string_view line) {
    text_ += fmt::format("{:{}}{}\n", "", indent, line);
  }

  void lines(std::size_t indent, const std::vector<std::string>& lines) {
    for (const std::string& each : lines) line(indent, each);
  }

  void new_paragraph() {
    if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
  }

  void result(std::size_t indent, const Finding& finding) {
    const std::string where =
        finding.place ? output::location({finding.place->file, finding.place->line}) : "";
    line(indent, where.empty() ? finding.statement : where + ": " + finding.statement);
    line(indent + 2, headline(finding, digits_));
    lines(indent + 4, details(finding, digits_));
  }

  /// One row for each value. Checked hypotheses and methods are left to the JSON.
  void table(const std::vector<Finding>& values, const std::vector<Absent>& absent) {
    std::size_t width = 0;
    for (const Finding& value : values) width = std::max(width, value.statement.size());
    for (const auto& each : absent) width = std::max(width, each.name.size());
    for (Finding value : values) {
      line(2, fmt::format("{:{}}  {}", value.statement, width, cell(value)));
      value.checked.clear();
      value.method.clear();
      std::erase_if(value.assumed, [&](const std::string& hypothesis) { return !is_new(hypothesis); });
      lines(width + 6, details(value, digits_));
    }
    for (const auto& [name, reason] : absent) {
      line(2, fmt::format("{:{}}  not applicable: {}", name, width, reason));
    }
  }

  void tally(const std::vector<Finding>& results) {
    std::array<std::size_t, 3> counts{};
    for (const Finding& finding : results) ++counts.at(static_cast<std::size_t>(outcome(finding)));
    const auto [as_stated, unknown, failed] = counts;
    line(0, fmt::format("{} as stated, {} failed, {} unknown", as_stated, failed, unknown));
  }

 private:
  std::string cell(const Finding& value) const {
    const auto ends = output::ends_of(value, digits_);
    if (!ends || !value.is_upper_bound || value.verdict != Verdict::proved) return headline(value, digits_);
    return fmt::format("at most {}{}", ends->hi, value.wide ? " (wide)" : "");
  }

  /// Many bounds rest on one assumption, which is enough to show once.
  bool is_new(const std::string& hypothesis) {
    if (std::ranges::count(assumed_, hypothesis) > 0) return false;
    assumed_.push_back(hypothesis);
    return true;
  }

  int digits_;
  std::string text_;
  std::vector<std::string> assumed_;
};

void add_run(Page& page, const Document::Run& run, const std::string& title) {
  page.new_paragraph();
  page.line(0, run.schedule.empty() ? title : title + ": " + run.schedule);
  page.lines(2, run.notes);
  page.table(run.values, run.not_applicable);
  for (const Finding& finding : run.results) page.result(2, finding);
}

}  // namespace

std::string to_text(const Finding& finding, int digits) {
  Page page(digits);
  page.result(0, finding);
  return page.text();
}

std::string to_text(const Document& document, int digits) {
  Page page(digits);
  page.lines(0, document.notes);
  if (!document.problem.empty() || !document.not_applicable.empty()) {
    page.new_paragraph();
    page.line(0, "Problem");
    page.table(document.problem, document.not_applicable);
  }
  bool has_bounds = false;
  for (std::size_t position = 0; position < document.runs.size(); ++position) {
    const Document::Run& run = document.runs[position];
    add_run(page, run, document.runs.size() > 1 ? fmt::format("Run {}", position + 1) : "Run");
    has_bounds = has_bounds || std::ranges::any_of(run.values, &Finding::is_upper_bound);
  }
  if (has_bounds || !document.summary.empty()) page.new_paragraph();
  if (has_bounds)
    page.line(0, "Each bound.* is a theorem's upper bound; the true value may be far below it.");
  page.lines(0, document.summary);
  if (!document.results.empty()) page.new_paragraph();
  for (const Finding& finding : document.results) page.result(0, finding);
  if (document.results.size() > 1) {
    page.new_paragraph();
    page.tally(document.results);
  }
  return page.text();
}

}  // namespace sgdcert
