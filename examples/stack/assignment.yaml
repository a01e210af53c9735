# A linked stack in C: calls, a file of tests, leaks and warnings.
version: 1
title: Linked stack
points: 10
reference: reference
wrong: wrong
exercises:
  - id: stack
    points: 10
    language: c
    source: stack.c
    provided: reference/stack.h
    memory_checks: 60%
    leak_checks: 80%
    warnings: 90%
    scenarios:
      - id: size
        title: stack_size counts what was pushed
        calls:
          - {setup: "stack s; stack_init(&s);", call: "stack_size(&s)", returns: "0"}
          - setup: stack s; stack_init(&s); stack_push(&s, 7); stack_push(&s, 7);
            call: stack_size(&s)
            returns: "2"
      - id: pop
        title: stack_pop gives the last value pushed, and refuses an empty stack
        weight: 2
        calls:
          - setup: stack s; int top = 0; stack_init(&s); stack_push(&s, 1); stack_push(&s, 2); stack_pop(&s, &top);
            call: top
            returns: "2"
          - {setup: "stack s; int top; stack_init(&s);", call: "stack_pop(&s, &top)", returns: "false"}
      - {id: unit, title: Longer sequences, weight: 2, tests: test_stack.c}
