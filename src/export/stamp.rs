//! How an export knows the files that it wrote beside the one that the user named.
//!
//! Each ends in a comment with a checksum of its bytes, its own name and the export's. A file that was edited, renamed
//! or written by anything else does not match. A list kept elsewhere would not follow a folder that is moved.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::{Crc, CrcReader};

use crate::formats;

/// The chunk that ends every PNG.
const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
/// The marker that ends every JPEG.
const JPEG_END: &[u8] = b"\xff\xd9";

/// The stamp of the file at `path`, as a part of the export that was named `export`.
pub struct Stamp<'a> {
    pub path: &'a Path,
    pub export: &'a Path,
}

impl Stamp<'_> {
    /// Adds it to `file`, which is complete.
    pub fn add_to(&self, file: &mut File) -> io::Result<()> {
        let length = file.metadata()?.len().saturating_sub(self.format_end().len() as u64);
        let checksum = self.checksum(file, length)?;
        file.seek(SeekFrom::Start(length))?;
        file.write_all(&self.ending(checksum))
    }

    /// Whether the file is there, just as this export left it.
    pub fn is_intact(&self) -> bool {
        let matches = || -> io::Result<bool> {
            let (mut file, mut ending) = (File::open(self.path)?, self.ending(0));
            let length = file.seek(SeekFrom::End(-(ending.len() as i64)))?;
            file.read_exact(&mut ending)?;
            Ok(ending == self.ending(self.checksum(&mut file, length)?))
        };
        self.path.is_file() && matches().unwrap_or(false)
    }

    fn checksum(&self, file: &mut File, length: u64) -> io::Result<u32> {
        let [own, export] = [self.path, self.export].map(|it| it.file_name().unwrap_or_default().as_encoded_bytes());
        file.rewind()?;
        let mut all = CrcReader::new(own.chain(&b"/"[..]).chain(export).chain(BufReader::new(file).take(length)));
        io::copy(&mut all, &mut io::sink())?;
        Ok(all.crc().sum())
    }

    /// What must stay last in the file.
    fn format_end(&self) -> &'static [u8] {
        match &*formats::extension(self.path) {
            "png" => PNG_END,
            "jpg" | "jpeg" => JPEG_END,
            _ => b"",
        }
    }

    /// The comment as the file's format has it, and the format's own end.
    fn ending(&self, checksum: u32) -> Vec<u8> {
        let text = format!("Exported by Drape, checksum {checksum:08x}");
        let comment = match &*formats::extension(self.path) {
            "png" => {
                let (chunk, mut crc) = (format!("tEXtComment\0{text}").into_bytes(), Crc::new());
                crc.update(&chunk);
                [&(chunk.len() as u32 - 4).to_be_bytes(), &chunk[..], &crc.sum().to_be_bytes()].concat()
            }
            "jpg" | "jpeg" => [b"\xff\xfe", &(text.len() as u16 + 2).to_be_bytes(), text.as_bytes()].concat(),
            "svg" => format!("<!-- {text} -->\n").into_bytes(),
            "pdf" => format!("\n% {text}\n").into_bytes(),
            "c" | "h" => format!("/* {text} */\n").into_bytes(),
            _ => format!("\n# {text}\n").into_bytes(),
        };
        [&comment, self.format_end()].concat()
    }
}
