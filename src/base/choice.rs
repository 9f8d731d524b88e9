//! Settings that take one of a few named values.

/// An enum whose values can be listed in a menu and named in a scene file.
pub trait Choice: Copy + PartialEq + 'static {
    /// Every value, in menu order.
    const ALL: &'static [Self];

    /// The value's name in a scene file, such as `clamp_to_edge`.
    fn key(self) -> &'static str;

    /// The value's name in the window, such as "Clamp to edge".
    fn label(self) -> String {
        let words = self.key().replace('_', " ");
        words[..1].to_uppercase() + &words[1..]
    }

    /// The value after this one, going round.
    fn next(self) -> Self {
        let index = Self::ALL.iter().position(|&value| value == self).unwrap_or(0);
        Self::ALL[(index + 1) % Self::ALL.len()]
    }
}

/// Declares a [`Choice`] enum, with each value's key given once for serde and for menus.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$value_meta:meta])* $value:ident = $key:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$value_meta])* #[serde(rename = $key)] $value),+
        }

        impl $crate::base::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$value),+];

            fn key(self) -> &'static str {
                match self {
                    $(Self::$value => $key),+
                }
            }
        }
    };
}
pub(crate) use choice;
