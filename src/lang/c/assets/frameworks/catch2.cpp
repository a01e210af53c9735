// A listener that reports for Catch2, in its version 2 or 3, and the `main` that runs it.
#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#define CATCH_AMALGAMATED_CUSTOM_MAIN
#include BAREME_FRAMEWORK

#include <cstring>
#include <string>

#include "channel.h"

#if CATCH_VERSION_MAJOR >= 3
using Base = Catch::EventListenerBase;
static const Catch::TestCaseInfo &info(const Catch::TestCaseHandle &test) { return test.getTestCaseInfo(); }
#define BAREME_ASSERTION_ENDED void assertionEnded
#define BAREME_HANDLED
#else
using Base = Catch::TestEventListenerBase;
static const Catch::TestCaseInfo &info(const Catch::TestCase &test) { return test; }
#define BAREME_ASSERTION_ENDED bool assertionEnded
#define BAREME_HANDLED true
#endif

static bool is_teachers(const Catch::SourceLineInfo &line) { return std::strstr(line.file, ".bareme-tests/"); }

// If it passes, the student's code has changed how Catch2 works.
TEST_CASE("bareme canary") { CHECK(1 == 2); }

struct Listener : Base {
    using Base::Base;
    bool is_running = false, has_crashed = false;

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        Base::testCaseStarting(test);
        is_running = is_teachers(test.lineInfo);
        if (is_running) bareme_start(test.name.c_str());
    }

    BAREME_ASSERTION_ENDED(const Catch::AssertionStats &stats) override {
        const Catch::AssertionResult &result = stats.assertionResult;
        // The signal itself then tells the grader more.
        has_crashed |= result.getResultType() == Catch::ResultWas::FatalErrorCondition;
        if (!is_running || has_crashed) return BAREME_HANDLED;
#ifdef SKIP
        if (result.getResultType() == Catch::ResultWas::ExplicitSkip) bareme_tell("skip", result.getSourceInfo().file);
#endif
        if (result.isOk() || !first_failure.empty()) return BAREME_HANDLED;
        std::string message(result.getMessage());
        first_failure = result.hasExpression() ? result.getExpressionInMacro() : std::string(result.getTestMacroName());
        if (result.getResultType() == Catch::ResultWas::ThrewException) first_failure += " threw an exception:";
        else if (result.getResultType() == Catch::ResultWas::DidntThrowException) first_failure += " threw no exception";
        else if (result.hasExpandedExpression()) first_failure += " with expansion: " + result.getExpandedExpression();
        first_failure += " " + message;
        return BAREME_HANDLED;
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        bool has_failed = stats.totals.testCases.failed > 0;
        if (!is_running && !has_failed) bareme_tell("forged", "");
        if (is_running && !has_crashed) {
            if (has_failed) {
                bareme_problem("failed");
                bareme_field(first_failure.empty() ? "FAILED" : first_failure.c_str());
                bareme_send();
            }
            bareme_end();
        }
        first_failure.clear();
        Base::testCaseEnded(stats);
    }

    std::string first_failure;
};

CATCH_REGISTER_LISTENER(Listener)

extern "C" int __wrap_main() {
    Catch::Session session;
    if (bareme_is_listing()) {
        for (const auto &test : Catch::getAllTestCasesSorted(session.config()))
            if (is_teachers(info(test).lineInfo) && !info(test).isHidden()) bareme_tell("test", info(test).name.c_str());
        bareme_tell("listed", "");
        return 0;
    }
    std::string names;
    for (const char *name = bareme_wanted(nullptr); name; name = bareme_wanted(name)) {
        for (const char *at = name; *at; at++) names += (std::strchr("\\,[]*~\"", *at) ? "\\" : "") + std::string(1, *at);
        names += ",";
    }
    session.configData().testsOrTags = {names + "bareme canary"};
    session.run();
    return 0;
}
