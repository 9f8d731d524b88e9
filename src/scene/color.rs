//! Colours as the scene file spells them.

use glam::{DVec4, Vec3, Vec4};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Stored colour values with straight alpha, normally from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f64; 4]);

impl Color {
    pub const BLACK: Self = Self::grey(0.0);
    pub const WHITE: Self = Self::grey(1.0);
    pub const CLEAR: Self = Self([0.0; 4]);

    pub const fn grey(level: f64) -> Self {
        Self([level, level, level, 1.0])
    }

    pub fn from_rgb8([r, g, b]: [u8; 3]) -> Self {
        Self([r, g, b, 255].map(|byte| f64::from(byte) / 255.0))
    }

    pub fn to_rgb8(self) -> [u8; 3] {
        [0, 1, 2].map(|channel| (self.0[channel] * 255.0).round() as u8)
    }

    pub fn rgba(self) -> Vec4 {
        DVec4::from_array(self.0).as_vec4()
    }

    pub fn rgb(self) -> Vec3 {
        self.rgba().truncate()
    }

    /// `#rrggbb`.
    pub fn to_hex(self) -> String {
        let [r, g, b] = self.to_rgb8();
        format!("#{r:02x}{g:02x}{b:02x}")
    }

    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let [_, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(Self::from_rgb8([r, g, b]))
    }

    /// Whether dark lines and text read better on it than light ones, by Rec. 601 luma.
    pub fn is_light(self) -> bool {
        self.rgb().dot(Vec3::new(0.299, 0.587, 0.114)) > 0.5
    }
}

impl From<Vec4> for Color {
    fn from(rgba: Vec4) -> Self {
        // Six decimals are all that an f32 holds here, and they keep 0.8 from being saved as 0.800000011920929.
        Self(rgba.to_array().map(|value| (f64::from(value) * 1e6).round() / 1e6))
    }
}

impl From<Vec3> for Color {
    fn from(rgb: Vec3) -> Self {
        rgb.extend(1.0).into()
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == Self::from_rgb8(self.to_rgb8()) {
            self.to_hex().serialize(serializer)
        } else {
            self.0[..if self.0[3] == 1.0 { 3 } else { 4 }].serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Spelling {
            Hex(String),
            Numbers(Vec<f64>),
        }
        let color = match Spelling::deserialize(deserializer) {
            Ok(Spelling::Hex(text)) => Self::from_hex(&text),
            Ok(Spelling::Numbers(numbers)) => match numbers[..] {
                [r, g, b] => Some(Self([r, g, b, 1.0])),
                [r, g, b, a] => Some(Self([r, g, b, a])),
                _ => None,
            },
            Err(_) => None,
        };
        color.ok_or_else(|| de::Error::custom("a colour is [r, g, b], [r, g, b, a] or \"#rrggbb\""))
    }
}
