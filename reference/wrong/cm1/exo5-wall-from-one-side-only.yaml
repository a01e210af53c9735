# A cell is full from one side and empty from another.
exercise: exo5
fails: [walls]
