//! The source of `drape.com`, which lies beside `drape.exe` on Windows.
//!
//! `drape.exe` is a window program, so that a double-click opens no console, and a prompt does not wait for those. cmd
//! and PowerShell prefer `.com` when `drape` is typed. This console program waits, and passes on the exit status.

use std::process::{Command, exit};

fn main() -> std::io::Result<()> {
    let program = std::env::current_exe()?.with_file_name("drape.exe");
    match Command::new(&program).args(std::env::args_os().skip(1)).status() {
        Ok(status) => exit(status.code().unwrap_or(1)),
        Err(error) => {
            eprintln!("drape: cannot start {}: {error}", program.display());
            exit(1)
        }
    }
}
