//! The `tidelock` program.

fn main() -> std::process::ExitCode {
    tidelock::run_command_line()
}
