//! What a picture that is not held whole must offer.

use super::Patch;
use crate::base::{Error, Progress, Result, Waker};
use crate::data::{Channels, Image};

/// Gives patches of a picture's levels. Every patch asked for lies inside its level.
pub trait TileSource: Send + Sync {
    fn size(&self) -> [u32; 2];

    fn channels(&self) -> Channels;

    /// Whether some alpha is below 255, or may be.
    fn is_translucent(&self) -> bool;

    /// The patch, if it is in memory. Never waits.
    fn peek(&self, patch: Patch) -> Option<Glimpse>;

    /// Starts bringing patches into memory, the first ones first. Never waits. Later requests displace earlier ones,
    /// so ask again for whatever is still lacking.
    fn request(&self, patches: Vec<Patch>);

    /// One image for each patch, however long that takes. One call for many patches is far cheaper than many calls.
    fn read(&self, patches: &[Patch]) -> Result<Vec<Image>>;

    fn status(&self) -> Status;

    /// `waker` is called, from any thread, when more is in memory or the status has changed.
    fn set_waker(&self, waker: Waker);
}

/// A patch as it is now.
pub struct Glimpse {
    pub image: Image,
    /// False while part of it has not been read.
    pub is_final: bool,
}

#[derive(Clone, Debug)]
pub enum Status {
    /// The coarse levels are being made. Cancelling this makes the picture fail.
    Preparing(Progress),
    Ready,
    Failed(Error),
}
