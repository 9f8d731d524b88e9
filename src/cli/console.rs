//! The console on Windows, where `drape.exe` is a window program and so starts without one.

#[cfg(windows)]
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    SetStdHandle,
};

/// Joins the console of whatever started the process, and says whether there is one.
#[cfg(windows)]
pub fn attach() -> bool {
    let streams = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];
    // SAFETY: These calls take only numbers and handles, and each handle is put back where it came from.
    unsafe {
        let given = streams.map(|stream| GetStdHandle(stream));
        let is_attached = AttachConsole(ATTACH_PARENT_PROCESS) != 0;
        // Attaching may point all three at the console, even those that cmd has sent to a file or a pipe.
        for (stream, handle) in streams.into_iter().zip(given) {
            if !handle.is_null() && handle as isize != -1 {
                SetStdHandle(stream, handle);
            }
        }
        is_attached
    }
}

/// Opens the window on `inputs`. If it cannot be opened and no console would show why, a message box does.
#[cfg(all(windows, feature = "window"))]
pub fn run_window(inputs: Vec<std::path::PathBuf>, assignments: Vec<crate::scene::Assignment>) -> crate::Result<()> {
    use std::os::windows::io::AsRawHandle;
    // Otherwise Ctrl+C at that prompt, or closing it, would end the window with its unsaved work.
    // SAFETY: Nothing holds a handle of the console but the standard streams, which put up with losing it.
    unsafe { windows_sys::Win32::System::Console::FreeConsole() };
    crate::ui::run(inputs, assignments).inspect_err(|error| {
        if !attach() && std::io::stderr().as_raw_handle().is_null() {
            let message = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Drape");
            message.set_description(format!("Drape cannot start: {error}")).show();
        }
    })
}

#[cfg(all(not(windows), feature = "window"))]
pub use crate::ui::run as run_window;
