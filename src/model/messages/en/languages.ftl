build-lacks-main = { $name } has no `main`, so there is no program to start.
line-failed = This line failed: { $cause }
no-jdk = no JDK of version { $oldest } or later was found. Install one, or name its folder in JAVA_HOME.
