//! Pictures.

pub const EXTENSIONS: &[&str] = &["bmp", "png", "jpg", "jpeg", "tga", "tif", "tiff", "webp"];
