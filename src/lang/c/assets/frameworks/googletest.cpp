// A listener that reports for GoogleTest, and a `main` for tests that have none.
#include <unistd.h>

#include <string>

#include BAREME_FRAMEWORK
#include "channel.h"

namespace {

const std::string canary = "BaremeCanary";

std::string name_of(const testing::TestInfo &test) { return std::string(test.test_suite_name()) + "." + test.name(); }

// It runs last. If it passes, the student's code has changed how GoogleTest works.
struct Canary : testing::Test {
    void TestBody() override { EXPECT_EQ(1, 2); }
};

class Listener : public testing::EmptyTestEventListener {
    void OnTestProgramStart(const testing::UnitTest &all) override {
        if (!bareme_is_listing()) return;
        for (int at = 0; at < all.total_test_suite_count(); at++) {
            const testing::TestSuite &suite = *all.GetTestSuite(at);
            for (int inner = 0; inner < suite.total_test_count(); inner++) {
                const testing::TestInfo &test = *suite.GetTestInfo(inner);
                bool is_teachers = std::string(test.file()).find(".bareme-tests/") != std::string::npos;
                if (test.should_run() && is_teachers && suite.name() != std::string("GoogleTestVerification"))
                    bareme_tell("test", name_of(test).c_str());
            }
        }
        bareme_tell("listed", "");
        _exit(0);
    }

    void OnTestStart(const testing::TestInfo &test) override {
        if (test.test_suite_name() != canary) bareme_start(name_of(test).c_str());
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        const testing::TestResult &result = *test.result();
        if (test.test_suite_name() == canary) {
            if (result.Passed()) bareme_tell("forged", "");
            return;
        }
        tell_parts(testing::UnitTest::GetInstance()->current_test_suite()->ad_hoc_test_result());
        tell_parts(result);
        bareme_end();
    }

    static void tell_parts(const testing::TestResult &result) {
        for (int at = 0; at < result.total_part_count(); at++) {
            const testing::TestPartResult &part = result.GetTestPartResult(at);
            if (part.failed()) {
                bareme_problem("failed");
                bareme_field(part.summary());
                bareme_send();
            } else if (part.skipped()) {
                bareme_tell("skip", part.file_name());
            }
        }
    }
};

}

// The teacher's, if there is one, is linked first.
int main(int count, char **arguments) {
#ifdef GMOCK_FLAG
    testing::InitGoogleMock(&count, arguments);
#else
    testing::InitGoogleTest(&count, arguments);
#endif
    return RUN_ALL_TESTS();
}

extern "C" int __real_main(int count, char **arguments);

extern "C" int __wrap_main(int count, char **arguments) {
    if (!bareme_is_listing()) {
        std::string filter = canary + ".*";
        for (const char *name = bareme_wanted(nullptr); name; name = bareme_wanted(name)) filter += ":" + std::string(name);
        testing::GTEST_FLAG(filter) = filter;
        testing::RegisterTest(canary.c_str(), "Fails", nullptr, nullptr, "", 0, [] { return new Canary; });
    }
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener);
    __real_main(count, arguments);
    return 0;
}
