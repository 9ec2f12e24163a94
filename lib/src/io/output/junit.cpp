// JUnit XML. An unknown result is an <error>, not a skipped test, so that no dashboard shows it as a pass.

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "io/output/shown.hpp"
#include "sgdcert/io/write.hpp"

namespace sgdcert {
namespace {

class JunitFile {
 public:
  JunitFile() : root_(document_.append_child("testsuites")) { start_counts(root_, "sgdcert"); }

  void add(const std::string& suite_name, const Finding& finding, int digits) {
    const bool placed = finding.place && !finding.place->file.empty();
    pugi::xml_node test =
        placed ? add_case(finding.place->file, fmt::format("{}: {}", finding.place->line, finding.statement))
               : add_case(suite_name, finding.statement);
    if (placed) {
      set(test, "file", finding.place->file);
      test.append_attribute("line") = finding.place->line;
    }
    const std::string text = to_text(finding, digits);
    const std::string message = output::headline(finding, digits);
    switch (outcome(finding)) {
      case Outcome::as_stated: test.append_child("system-out").text() = text.c_str(); break;
      case Outcome::unknown: add_fault(test, "error", "unknown", message, text); break;
      case Outcome::failed: add_fault(test, "failure", "failed", message, text); break;
    }
  }

  void add(const InputError& error) {
    const std::string suite = error.place && !error.place->file.empty() ? error.place->file : "sgdcert";
    add_fault(add_case(suite, "input"), "error", "bad input", error.what(), to_text(error));
  }

  std::string text() const {
    std::ostringstream out;
    document_.save(out, "  ");
    return out.str();
  }

 private:
  static void set(pugi::xml_node node, const char* key, std::string_view value) {
    node.append_attribute(key) = printable(value).c_str();
  }

  static void start_counts(pugi::xml_node node, const std::string& name) {
    set(node, "name", name);
    for (const char* key : {"tests", "failures", "errors"}) node.append_attribute(key) = 0;
  }

  void count(const std::string& key) {
    for (const pugi::xml_node node : {root_, root_.last_child()}) {
      pugi::xml_attribute counter = node.attribute(key.c_str());
      counter = counter.as_int() + 1;
    }
  }

  pugi::xml_node add_case(const std::string& suite, const std::string& name) {
    if (printable(suite) != root_.last_child().attribute("name").value()) {
      start_counts(root_.append_child("testsuite"), suite);
    }
    count("tests");
    const pugi::xml_node test = root_.last_child().append_child("testcase");
    set(test, "classname", suite);
    set(test, "name", name);
    return test;
  }

  void add_fault(pugi::xml_node test, const std::string& element, const char* type, std::string_view message,
                 const std::string& text) {
    count(element + "s");
    const pugi::xml_node fault = test.append_child(element.c_str());
    set(fault, "type", type);
    set(fault, "message", message);
    fault.text() = text.c_str();
  }

  pugi::xml_document document_;
  pugi::xml_node root_;
};

}  // namespace

std::string to_junit(const Document& document, int digits) {
  JunitFile file;
  const auto add_all = [&](const std::string& suite, const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) file.add(suite, finding, digits);
  };
  add_all("problem", document.problem);
  for (const Document::Run& run : document.runs) {
    add_all("run " + run.schedule, run.values);
    add_all("run " + run.schedule, run.results);
  }
  add_all("results", document.results);
  return file.text();
}

std::string to_junit(const InputError& error) {
  JunitFile file;
  file.add(error);
  return file.text();
}

}  // namespace sgdcert
