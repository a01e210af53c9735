#include <assert.h>

#include "stack.h"

static stack up_to(int count) {
    stack s;
    stack_init(&s);
    for (int value = 1; value <= count; value++) {
        stack_push(&s, value);
    }
    return s;
}

void test_last_in_first_out(void) {
    stack s = up_to(100);
    for (int expected = 100; expected > 0; expected--) {
        int value = 0;
        assert(stack_pop(&s, &value));
        assert(value == expected);
    }
    assert(stack_size(&s) == 0);
}

void test_a_cleared_stack_can_be_used_again(void) {
    stack s = up_to(3);
    stack_clear(&s);
    assert(stack_size(&s) == 0);
    stack_push(&s, 4);
    assert(stack_size(&s) == 1);
    stack_clear(&s);
}
