#include "cli/program.hpp"

namespace sgdcert::test {

BOOST_FIXTURE_TEST_SUITE(check_command, Program)

BOOST_AUTO_TEST_CASE(the_exit_status_is_the_worst_outcome) {
  write("true.claims", "prove 1/3 < 0.34\nrefute 1/3 < 0.33");
  write("false.claims", "refute 1/3 < 0.34");
  write("hard.claims", "prove sum(j = 1..10^18, sin(j^2)) <= 10^5");
  BOOST_TEST(run("check true.claims") == 0);
  BOOST_TEST(run("check true.claims hard.claims --effort 0.01") == 3);
  BOOST_TEST(run("check false.claims hard.claims --effort 0.01") == 1);
  BOOST_TEST(run("check true.claims absent.claims") == 2);
  BOOST_TEST(run("check .") == 2);
}

BOOST_AUTO_TEST_CASE(numbers_in_flags_are_formulas) {
  write("a.claims", "show sqrt(2)");
  for (const char* digits : {"010", "2*5", "1e1"}) {
    BOOST_TEST(run("check a.claims --json --digits '" + std::string(digits) + "'") == 0);
    BOOST_TEST(says(out, R"("lo": "1.414213562373")"));
  }
  for (const char* flags : {"--digits 0", "--digits 101", "--digits 2.5", "--digits pi", "--effort -1",
                            "--effort 1/0", "--digits 3 --digits 4", "--digit 3", "--digits"}) {
    BOOST_TEST(run("check a.claims " + std::string(flags)) == 2, flags);
  }
}

BOOST_AUTO_TEST_CASE(an_error_reaches_every_output) {
  write("a.claims", "show 1 +* 2");
  write("report.xml", R"(<testsuites name="sgdcert" errors="0"/>)");
  BOOST_TEST(run("check a.claims --json --junit report.xml") == 2);
  BOOST_TEST(says(err, "a.claims:1:9: error: "));
  BOOST_TEST(says(out, R"("column": 9)"));
  BOOST_TEST(says(read("report.xml"), R"(errors="1")"));
}

BOOST_AUTO_TEST_CASE(an_output_never_replaces_an_input) {
  write("a.claims", "show 1");
  write("b.txt", "show 2");
  BOOST_TEST(run("check --junit a.claims b.txt") == 2);
  BOOST_TEST(run("check b.txt --junit ./b.txt") == 2);
  BOOST_TEST(run("check b.txt --junit absent/report.xml") == 2);
  BOOST_TEST((read("a.claims") == "show 1" && read("b.txt") == "show 2"));
}

BOOST_AUTO_TEST_CASE(help_gives_an_example_and_the_version_is_printed) {
  BOOST_TEST(run("--help") == 0);
  BOOST_TEST(says(out, "  sgdcert check "));
  BOOST_TEST(run("check --help") == 0);
  BOOST_TEST(says(out, "--junit FILE"));
  BOOST_TEST(run("--version") == 0);
  BOOST_TEST(says(out, "sgdcert 0."));
  BOOST_TEST(run("") == 2);
  BOOST_TEST(run("chekc a.claims") == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::test
