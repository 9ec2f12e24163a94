#include "sgdcert/claims/check.hpp"

#include <cstdio>

#include "cli/command.hpp"
#include "cli/program.hpp"
#include "sgdcert/claims/coq.hpp"
#include "sgdcert/claims/curves.hpp"
#include "sgdcert/claims/explain.hpp"
#include "sgdcert/io/pictures.hpp"
#include "sgdcert/io/write.hpp"

namespace sgdcert::cli {
namespace {

void export_to_coq(const std::string& path, const std::vector<Statement>& statements,
                   const Document& document) {
  const CoqFile file = to_coq(statements, document.results);
  write_file(path, file.text);
  for (const std::string& line : file.left_out) std::fputs(printable(line + "\n").c_str(), stderr);
}

std::string plot_of(const std::vector<Claims>& files, const Document& document, const Options& options) {
  std::vector<Curve> all;
  auto finding = document.results.begin();
  for (const Claims& claims : files) {
    for (const Statement& statement : claims.statements) {
      for (Curve& curve : curves(statement, *finding++, options)) {
        if (files.size() > 1) curve.chart = statement.place.file + ":" + curve.chart;
        all.push_back(std::move(curve));
      }
    }
  }
  if (all.empty())
    throw InputError(
        "--plot has nothing to draw: it needs a statement about a range, with no free constants");
  return to_svg(all);
}

Document run_check(const Arguments& arguments) {
  // All files are read first, so that a slip in the last is not found after minutes of work.
  std::vector<Claims> files;
  files.reserve(arguments.operands.size());
  for (const std::string& path : arguments.operands) files.push_back(Claims::read(path));
  for (const Claims& claims : files) {
    for (const auto& table : claims.tables)
      protect_input(table, {"--junit", "--coq", "--latex", "--plot"}, arguments);
  }

  Document document;
  Options options = arguments.options;
  options.trust_z3 = arguments.has("--trust-z3");
  std::vector<Statement> statements;
  for (const Claims& claims : files) {
    statements.insert(statements.end(), claims.statements.begin(), claims.statements.end());
    check(claims, options, [&](Finding finding) {
      if (arguments.has("--explain"))
        finding.explanation = explain(statements[document.results.size()], finding);
      arguments.announce(document.results.emplace_back(std::move(finding)));
    });
  }
  // The plot may be refused, and then no file is to change.
  const auto plot = arguments.text("--plot");
  const std::string picture = plot ? plot_of(files, document, arguments.options) : "";
  if (const auto path = arguments.text("--coq")) export_to_coq(*path, statements, document);
  if (const auto path = arguments.text("--latex")) write_file(*path, to_latex(statements, document.results));
  if (plot) write_file(*plot, picture);
  return document;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Prove, refute and enclose the statements in claims files",
          .example = "sgdcert check examples/demo.claims --digits 12",
          .operands = {"FILE", "Claims files", true, true},
          .flags = {{"--explain", "", "Print each statement's hypotheses, and its proof step by step"},
                    {"--latex", "FILE", "Write the same as a LaTeX document", Flag::Kind::output, ".tex"},
                    {"--trust-z3", "", "Accept Z3's word for a part of a proof that has no certificate"},
                    {"--coq", "FILE", "Also write the verdicts as theorems that coqc checks; name it *.v",
                     Flag::Kind::output, ".v"},
                    {"--plot", "FILE", "Draw each statement about a range as SVG, and mark its first failure",
                     Flag::Kind::output, ".svg"}},
          .run = run_check};
}

}  // namespace sgdcert::cli
