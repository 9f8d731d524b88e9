fn main() -> std::process::ExitCode {
    drape::run_command_line()
}
