//! The `bareme` command.

fn main() -> std::process::ExitCode {
    bareme::main()
}
