#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include <functional>
#include <map>
#include "io/input/column_names.hpp"
#include "io/input/rate_log.hpp"
#include "numeric/scanned_decimal.hpp"

namespace sgdcert::input {
namespace {

/// Python writes NaN and Infinity, which JSON lacks. They become strings of the same length.
void quote_non_finite(std::string& text) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (text[at] == '\\') ++at;
    if (quoted || at >= text.size() || (text[at] != 'N' && text[at] != 'I' && text[at] != '-')) continue;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (text.compare(at, word.size(), word) != 0) continue;
      text[at] = text[at + word.size() - 1] = '"';
      at += word.size() - 1;
      break;
    }
  }
}

/// An object's keys and plain values. A value that is null is empty.
using Record = std::vector<std::pair<std::string, std::string>>;

/// Finds the objects of a log: those of a `log_history` or a list, or one on each line. It takes the numbers
/// as text, since a parsed document would hold only their nearest doubles.
class RecordReader : public nlohmann::json_sax<nlohmann::json> {
 public:
  RecordReader(const std::string& file, std::string_view text) : file_(file), text_(text) {}

  void read(std::function<void(const Record&)> on_record) {
    on_record_ = std::move(on_record);
    const std::string_view first = text_.substr(0, text_.find('\n', text_.find_first_not_of(" \t\r\n")));
    const bool has_more = text_.find_first_not_of(" \t\r\n", first.size()) != std::string_view::npos;
    const bool is_lines = has_more && nlohmann::json::accept(first);
    for (start_ = 0; (start_ = text_.find_first_not_of(" \t\r\n", start_)) != std::string_view::npos;) {
      const std::string_view part =
          text_.substr(start_, is_lines ? text_.find('\n', start_) - start_ : std::string_view::npos);
      nlohmann::json::sax_parse(part, this);
      start_ += part.size();
    }
  }

  std::optional<Record> trainer_state;  ///< The object around a `log_history`.

  bool null() override { return value(""); }
  bool boolean(bool /*value*/) override { return value("a truth value"); }
  bool number_integer(number_integer_t number) override { return value(std::to_string(number)); }
  bool number_unsigned(number_unsigned_t number) override { return value(std::to_string(number)); }
  // The lexer spells the point as the C locale of the moment does.
  bool number_float(number_float_t /*number*/, const string_t& text) override {
    return value(plain_spelling(text));
  }
  bool string(string_t& text) override { return value(text); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override {
    key_ = name;
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    const bool is_history = depth_ == 1 && list_depth_ == outside && key_ == "log_history";
    if (is_history) trainer_state.emplace();
    if (depth_ == 0 || is_history) {
      list_depth_ = depth_ + 1;
    } else {
      value("a list");
    }
    ++depth_;
    return true;
  }
  bool end_array() override {
    if (depth_-- == list_depth_) list_depth_ = outside;
    return true;
  }
  bool start_object(std::size_t /*size*/) override {
    if (depth_ != list_depth_) value("an object");
    ++depth_;
    return true;
  }
  bool end_object() override {
    if (--depth_ == list_depth_) on_record_(std::exchange(entry_, {}));
    if (depth_ == 0 && trainer_state) trainer_state = std::exchange(outermost_, {});
    if (depth_ == 0 && !trainer_state) on_record_(std::exchange(outermost_, {}));
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    const std::string_view before = text_.substr(0, start_ + std::max<std::size_t>(position, 1) - 1);
    const auto line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
    throw InputError("this is not valid JSON", Place{file_, line, before.size() - before.rfind('\n')});
  }

 private:
  static constexpr long outside = -2;

  bool value(const std::string& text) {
    if (depth_ == list_depth_) on_record_({{"rate", text.empty() ? "null" : text}});
    if (depth_ == list_depth_ + 1) entry_.emplace_back(key_, text);
    if (depth_ == 1 && list_depth_ == outside) outermost_.emplace_back(key_, text);
    return true;
  }

  const std::string& file_;
  std::string_view text_;
  std::function<void(const Record&)> on_record_;
  std::size_t start_ = 0;
  long depth_ = 0;
  long list_depth_ = outside;
  std::string key_;
  Record entry_;
  Record outermost_;
};

std::string_view value_of(const Record& record, const std::string& key) {
  const auto entry = std::ranges::find(record, key, &Record::value_type::first);
  return entry == record.end() ? std::string_view() : entry->second;
}

double count_in(std::string_view text) {
  ScannedDecimal number;
  return number.scan(text) ? number.nearest() : 0;
}

}  // namespace

RateLog read_rate_json(InputFile& file, const LogOptions& options) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  const Place place{file.name()};
  std::string text;
  for (Chunk chunk; file.take(chunk);) {
    text += chunk.text;
    if (text.size() > most_bytes) throw InputError("the file is past the limit of 1 GB for JSON", place);
  }
  quote_non_finite(text);
  RecordReader reader(file.name(), text);

  std::map<std::string, std::string> first_values;
  reader.read([&](const Record& record) { first_values.insert(record.begin(), record.end()); });
  if (first_values.empty())
    throw InputError("expected entries with a step and a learning_rate, or a list of rates", place);
  Columns columns{file.name(), {}, first_values.size()};
  std::vector<std::string> first_row;
  for (const auto& [name, value] : first_values) {
    columns.names.push_back(name);
    first_row.push_back(value);
  }
  const LogColumns chosen = log_columns(columns, first_row, options);
  const std::string& rate_key = columns.names[chosen.rate];
  const std::string step_key = chosen.step ? columns.names[*chosen.step] : "";

  RateLog log{{std::make_shared<DecimalTable>(chosen.step ? 2 : 1), file.name()},
              reader.trainer_state ? "from log_history"
              : columns.count == 1 ? "from a JSON list"
                                   : "from '" + clean_name(rate_key) + "'",
              "'" + clean_name(step_key) + "'"};
  double last_step = 0;
  reader.read([&](const Record& record) {
    const std::string_view step = value_of(record, step_key);
    last_step = std::max(last_step, count_in(step));
    if (value_of(record, rate_key).empty()) return;
    for (const std::size_t series : chosen.series) {
      if (value_of(record, columns.names[series]) == first_row[series]) continue;
      throw InputError(
          fmt::format("'{}' has more than one value; keep the entries of one", columns.names[series]), place);
    }
    if (chosen.step && !log.rows.table->push_decimal(step)) {
      throw InputError(fmt::format("the {} of an entry with a {} is not a number", step_key, rate_key),
                       place);
    }
    if (!log.rows.table->push_decimal(value_of(record, rate_key))) {
      throw InputError(fmt::format("the {} {} is not a number", rate_key,
                                   chosen.step ? fmt::format("at step {}", step) : "in the list"),
                       place);
    }
  });
  if (log.rows.table->rows() == 0) throw InputError("no entry has a rate", place);
  log.rows.largest_skipped = last_step;
  if (reader.trainer_state)
    log.steps_taken = std::max(last_step, count_in(value_of(*reader.trainer_state, "global_step")));
  return log;
}

}  // namespace sgdcert::input
