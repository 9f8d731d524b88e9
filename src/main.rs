// A double-click on Windows opens no console. src/cli/console.rs lets commands print all the same.
#![cfg_attr(feature = "window", windows_subsystem = "windows")]

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::keep_small_blocks();
    drape::run_command_line()
}
