//! The `tidelock` program.

/// A save or a load fills hundreds of megabytes at once, which the system's allocator faults in page by page.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tidelock::run_command_line()
}
