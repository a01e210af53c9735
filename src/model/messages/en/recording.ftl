recording-wrong-output = The first wrong character is printed here.
recording-reply = The last output that was judged starts here.
recording-crash = The program crashes here.
recording-wait = The program waits for input here.
recording-end = This is the last line that runs.
recording-cut = The recording stops here, while the program still runs.
recording-variables = { $place }: { $event } The variables, just before:
recording-variables-unset = { $place }: { $event } The variables, just before (? was never set):
stepper-title = Step through this run
stepper-previous = Back
stepper-next = Forward
stepper-focus = Go to the fault
stepper-step = Step
stepper-variables = Variables before this line (? = never set)
stepper-console = Input and output
