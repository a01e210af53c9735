def clock(seconds: int) -> str:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


duration = int(input("Seconds? "))
print(clock(duration) if duration >= 0 else "A duration cannot be negative.")
