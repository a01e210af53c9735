/* Unity itself, from the teacher's copy, behind a `RUN_TEST` that reports. */
#include "channel.h"

static char said[1000];
static unsigned said_length;

static void hear(int character) {
    if (said_length + 1 < sizeof said) said[said_length++] = (char)character;
    said[said_length] = 0;
}

#undef UNITY_OUTPUT_COLOR
#define UNITY_OUTPUT_CHAR(character) hear(character)
#define UnityDefaultTestRun bareme_unity_run
#define UnityEnd bareme_unity_end
#include BAREME_FRAMEWORK
#undef UnityDefaultTestRun
#undef UnityEnd

/* Unity writes `file:line:test:FAIL: message`. Returns what follows a colon, the first being 1. */
static const char *part(int number) {
    const char *at = said;
    while (*at && number) number -= *at++ == ':';
    return at;
}

/* If it passes, the student's code has changed how Unity works. */
static void try_a_failure(void) {
    if (TEST_PROTECT()) UnityAssertEqualNumber(1, 2, 0, 0, UNITY_DISPLAY_STYLE_INT);
    if (!Unity.CurrentTestFailed) bareme_tell("forged", "");
    Unity.CurrentTestFailed = 0;
}

void UnityDefaultTestRun(UnityTestFunction test, const char *name, const int line) {
    UNITY_COUNTER_TYPE failures = Unity.TestFailures, ignores = Unity.TestIgnores;
    if (bareme_is_listing()) bareme_tell("test", name);
    if (!bareme_is_wanted(name)) return;
    said[said_length = 0] = 0;
    bareme_start(name);
    bareme_unity_run(test, name, line);
    if (Unity.TestFailures != failures) {
        bareme_problem("failed");
        bareme_field(*part(4) ? part(4) : part(3));
        bareme_send();
    } else if (Unity.TestIgnores != ignores) {
        said[part(2) - said - 1] = 0;
        bareme_begin("skip");
        bareme_field(Unity.TestFile);
        bareme_field(part(1));
        bareme_send();
    }
    bareme_end();
    try_a_failure();
}

int UnityEnd(void) {
    bareme_tell("listed", "");
    return 0;
}

int __real_main(int count, char **arguments);

int __wrap_main(int count, char **arguments) {
    __real_main(count, arguments);
    return UnityEnd();
}
