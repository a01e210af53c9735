/* What a framework's listener needs to report as `lang/frameworks/channel.rs` describes. It includes
 * nothing, so it takes no name from a student. */
#ifndef BAREME_CHANNEL_H
#define BAREME_CHANNEL_H
#ifdef __cplusplus
extern "C" {
#endif

int bareme_is_listing(void);
/* The test that was asked for after `previous`, which is null at first. Null after the last. */
const char *bareme_wanted(const char *previous);
int bareme_is_wanted(const char *name);

/* An event is begun, given its fields, and sent. */
void bareme_begin(const char *event);
void bareme_field(const char *text);
void bareme_send(void);
void bareme_tell(const char *event, const char *text);
/* Begins a problem that has no place in the student's code. */
void bareme_problem(const char *kind);

/* Around a test, whose processor time they bound. */
void bareme_start(const char *name);
void bareme_end(void);
/* Sends the problem that was begun, and ends the process. */
__attribute__((noreturn)) void bareme_leave(void);
/* What runs in the place of a function that the student has not written. */
__attribute__((noreturn)) void bareme_missing(const char *name);

#ifdef __cplusplus
}
#endif
#endif
