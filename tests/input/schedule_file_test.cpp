#include "sgdcert/io/schedule_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "input/saved_file.hpp"

namespace sgdcert::test {
BOOST_AUTO_TEST_SUITE(schedule_file)

std::string rates_in(const std::string& contents, GapRule gaps = GapRule::refuse) {
  return read_saved(contents, [&](const auto& path) {
    const ScheduleFile file = read_schedule(path, gaps);
    std::string text;
    for (std::size_t k = 0; k < file.rates->size(); ++k) text += file.rates->exact(k).text() + " ";
    return text + "/ " + file.description;
  });
}

BOOST_AUTO_TEST_CASE(one_schedule_as_loggers_write_it) {
  for (const char* contents : {
           "0.3\n0.2\n0.1\n",
           "lr\r\n0,3\r\n0,2\r\n0,1\r\n",
           "0,3\n0,2\n0,1\n",
           "0.3, 0.2, 0.1\n",
           "0 0.3\n1 0.2\n2 0.1\n",
           "Wall time,Step,Value\n1700000000.1,1,0.3\n1700000000.2,2,0.2\n1700000000.3,3,0.1\n",
           R"("Step","lr-a - train/learning_rate","lr-a - train/learning_rate__MIN","lr-a - train/loss"
"0","0.3","0.3",""
"1","0.2","0.2","7"
"2","0.1","0.1","NaN")",
           "train/global_step,a - _step,a - train/learning_rate\n1,0,0.3\n2,5,0.2\n3,9,0.1\n",
           "timestamp\tstep\tlearning_rate\n5\t0\t3e-01\n6\t1\t2e-01\n7\t2\t1e-01\n",
           "epoch,loss,lr-AdamW,step\n,,0.3,0\n0,2.5,,0\n,,0.2,1\n0,2.4,,1\n,,0.1,2\n",
           "run,tag,step,value\nfirst,lr,0,0.3\nfirst,lr,1,0.2\nfirst,lr,2,0.1\n",
           ",lr\n0,0.3\n1,0.2\n2,0.1\n",
           "step,lr\n2,0.1\n1,0.2\n0,0.3\n",
           "step,lr\n0,0.3\n1,0.2\nstep,lr\n1,0.2\n2,0.1\n",
           "step,lr\n0,0.3\n1,0.9\n2,0.8\n1,0.2\n2,0.1\n",
           "[0.3, 0.2, 0.1]",
           R"({"learning_rate": 9, "log_history": [{"learning_rate": 0.3, "grad_norm": NaN, "step": 1},
               {"eval_loss": -Infinity, "step": 1, "note": "a \" NaN", "more": {"learning_rate": 8}},
               {"step": 2, "learning_rate": 2e-1}, {"learning_rate": 0.1, "step": 3}], "callbacks": [{"step": 4}]})",
       }) {
    BOOST_TEST(rates_in(contents).starts_with("0.3 0.2 0.1 / "), contents << " gave " << rates_in(contents));
  }
}

BOOST_AUTO_TEST_CASE(gaps_need_a_rule) {
  const std::string log = "step,lr\n2,0.1\n5,0.2\n6,0.7\n";
  BOOST_TEST(says(rates_in(log), "linear"));
  BOOST_TEST(says(rates_in(log, GapRule::hold), "0.1 0.1 0.1 0.1 0.1 0.2 0.7 / "));
  BOOST_TEST(says(rates_in(log, GapRule::linear), "0.1 0.1 0.1 2/15 1/6 0.2 0.7 / "));
  BOOST_TEST(says(rates_in(log, GapRule::linear), "the rule \"linear\""));
  BOOST_TEST(rates_in("step,lr\n1,0.1\n2,0.2\n", GapRule::hold).starts_with("0.1 0.2 / "));
  BOOST_CHECK_THROW(parse_gap_rule("cubic"), InputError);
}

BOOST_AUTO_TEST_CASE(interpolated_rates_are_rounded_to_nearest) {
  std::mt19937 random(1);
  std::string log = "step,lr\n0,0\n";
  for (int step = 97; step < 20'000; step += 97) {
    log += fmt::format("{},{}{}e-{}\n", step, step % 7 == 0 ? "-" : "", random(), step % 5 < 2 ? 320 : 12);
  }
  const ScratchFolder folder;
  const auto rates = read_schedule(folder.write("f", log), GapRule::linear).rates;
  for (std::size_t k = 0; k < rates->size(); ++k) {
    const double nearest = rates->nearest()[k];
    const auto error = [&](double x) { return abs(Rational::exactly(x) - rates->exact(k)); };
    BOOST_TEST(
        (error(nearest) <= std::min(error(std::nextafter(nearest, 1)), error(std::nextafter(nearest, -1)))));
  }
}

BOOST_AUTO_TEST_CASE(ambiguous_logs_are_refused) {
  for (const auto& [contents, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"Step,a - lr,b - lr\n0,0.1,0.2\n", "several columns could hold the rate"},
           {"step,loss\n0,0.1\n", "--rate-column"},
           {"epoch,lr\n0,0.1\n1,0.2\n", "--step-column"},
           {"step,lr\n0,0.1\n0,0.2\n1,0.3\n1,0.4\n", "keep the rows of one run"},
           {"step,lr\n0,0.1\n1,0.2\n2,0.3\n1,0.4\n", "keep the rows of one run"},
           {"tag,step,value\nlr,0,0.1\nloss,1,7\n", "more than one"},
           {"step,lr\n0,0.1\n1.5,0.2\n", "f:3:1"},
           {"step,lr\n0,0.1\n1e12,0.2\n", "limit"},
           {"Wall time,Step,Value\n7,0,0.1\n8,1,0.2\nTotal,2,0.3\n", "f:4:1"},
           {"0.1\nnan\n", "f:2:1"},
           {"O.1\n0.2\n", "f:1:1"},
           {"lr\n0.1x\n0.2\n", "f:2:1"},
           {"lr\n0.1\n\"\"\n0.2\n", "f:3:2"},
           {R"({"log_history": [{"step": 1, "learning_rate": NaN}]})", "learning_rate at step 1"},
           {"{\"log_history\": [\n{\"step\": 1,}]}", "f:2:12"},
           {R"({"log_history": []})", "expected entries with a step"},
       }) {
    BOOST_TEST(says(rates_in(contents), message));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace sgdcert::test
