doctor-c = C compiler
doctor-c-remedy = C assignments need it. On Debian or Ubuntu: apt install gcc libc6-dev
doctor-rust = Rust compiler
doctor-rust-remedy = Only Rust assignments need it. Install it from https://rustup.rs
doctor-runs = A seeded dialogue under a terminal
doctor-runs-remedy = Check that /dev/pts is mounted, and set TMPDIR to a folder without spaces where programs may run (no noexec).
doctor-sanitizers = Sanitizers, for memory checks and crash lines
doctor-sanitizers-remedy = Memory checks are skipped. Install libasan and libubsan for gcc, or libclang-rt-dev for clang.
doctor-landlock = Landlock, which keeps programs away from your files
doctor-landlock-remedy = `grade` needs --no-sandbox here. Use Linux 5.13 or later with landlock in its lsm= boot option, or grade in a throwaway container.
doctor-signals = Signals between a program's own processes
doctor-signals-remedy = A program can signal only its first process or its whole group. Linux 6.12 lifts that limit.
doctor-seccomp = Seccomp, which forbids sockets and stray processes
doctor-seccomp-remedy = `grade` needs --no-sandbox here. Use a native Linux kernel rather than an emulator.
doctor-notify = Notice of each read
doctor-notify-remedy = Programs are watched through /proc instead: same marks, slower. Use Linux 5.5 or later, outside gVisor or another seccomp listener.
doctor-proc = The system call that a program is blocked in
doctor-proc-remedy = A sleeping program is taken to be waiting for input. Use a native Linux kernel with /proc mounted.
