duration = int(input("Seconds? "))
# Print it as hours, minutes and seconds: 3725 is 1:02:05.
