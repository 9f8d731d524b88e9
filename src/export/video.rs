//! MP4, through the `ffmpeg` program.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::Exporter;
use super::motion::Sequence;

/// Players want even sides and BT.709 in 4:2:0. An odd side gains a row or column of the background.
fn filter(background: &str) -> String {
    format!("pad=ceil(iw/2)*2:ceil(ih/2)*2:color={background},scale=out_color_matrix=bt709,format=yuv420p")
}

/// Ends the program if the export does not see it through.
struct Encoder(Child);

impl Drop for Encoder {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Exporter<'_> {
    /// `path` is that of `file`.
    pub(super) fn write_mp4(&mut self, sequence: &Sequence, file: &File, path: &Path) -> io::Result<()> {
        let (size, mut messages) = (self.size(), tempfile::tempfile()?);
        let mut command = Command::new("ffmpeg");
        // CREATE_NO_WINDOW, since the window has no console for it to share.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        command.args(["-v", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba"]);
        command.args(["-video_size", &format!("{}x{}", size.x, size.y)]);
        command.args(["-framerate", &sequence.frames_per_second.to_string(), "-i", "-"]);
        command.args(["-vf", &filter(&self.scene.background.to_hex()), "-crf", "17", "-q:v", "2"]);
        command.args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-f", "mp4"]);
        // Given only the open file, it cannot make the file again after an interrupt has removed it.
        if cfg!(unix) {
            command.arg("/dev/stdout").stdout(file.try_clone()?);
        } else {
            command.arg(path);
        }
        let mut encoder =
            Encoder(command.stdin(Stdio::piped()).stderr(messages.try_clone()?).spawn().map_err(not_started)?);
        let mut frames = encoder.0.stdin.take().expect("it was piped");
        for index in 0..sequence.frames {
            // If it has stopped reading, its own message says why.
            if frames.write_all(&self.frame_picture(sequence, index)?).is_err() {
                break;
            }
        }
        drop(frames);
        while encoder.0.try_wait()?.is_none() {
            self.progress.check()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        if encoder.0.wait()?.success() {
            return Ok(());
        }
        let mut text = Vec::new();
        messages.rewind().and_then(|()| messages.read_to_end(&mut text))?;
        Err(io::Error::other(format!(
            "ffmpeg failed: {}",
            String::from_utf8_lossy(&text).lines().next().unwrap_or("it gave no reason")
        )))
    }
}

fn not_started(error: io::Error) -> io::Error {
    io::Error::other(match error.kind() {
        ErrorKind::NotFound => {
            "MP4 needs the program ffmpeg, which is not on the PATH; install it, or write a GIF or APNG".into()
        }
        _ => format!("ffmpeg could not be started: {error}"),
    })
}
