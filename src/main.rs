fn main() -> std::process::ExitCode {
    drape::cli::run()
}
