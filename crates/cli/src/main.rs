//! The `tsugi` program.

fn main() -> std::process::ExitCode {
    tsugi::run(std::env::args_os()).into()
}
