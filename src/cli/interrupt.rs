//! Leaving no temporary file behind when the process is told to stop.

use crate::base::remove_pending_files;

/// If the handler cannot be installed, an interrupt ends the process as it otherwise would.
#[cfg(unix)]
pub fn clean_up_first() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _no_more = remove_pending_files();
            // A shell stops its own loop only if the command died of the signal.
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(windows)]
pub fn clean_up_first() {
    _ = ctrlc::set_handler(|| {
        let _no_more = remove_pending_files();
        std::process::exit(130);
    });
}
