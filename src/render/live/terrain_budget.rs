//! How fine a large terrain's drafts may be, which follows how long they take.

use std::time::Duration;

const SLOW: Duration = Duration::from_millis(50);
const QUICK: Duration = Duration::from_millis(12);
/// One frame may be slow because it compiled a shader or uploaded a mesh, so it takes this many in a row to count.
const FRAMES_TO_JUDGE: i32 = 3;
const LEAST: usize = 320_000;
const MOST_ON_SOFTWARE: usize = 4 * LEAST;
const MOST_ON_A_GPU: usize = 16 * LEAST;

pub struct TerrainBudget {
    vertices: usize,
    most: usize,
    /// How many frames in a row were quick, or if negative, slow.
    streak: i32,
}

impl TerrainBudget {
    pub fn new(is_software: bool) -> Self {
        let most = if is_software { MOST_ON_SOFTWARE } else { MOST_ON_A_GPU };
        Self { vertices: most, most, streak: 0 }
    }

    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// Takes note of a draft in which the camera moved.
    pub fn follow(&mut self, time: Duration) {
        let step = i32::from(time < QUICK) - i32::from(time > SLOW);
        self.streak = if self.streak.signum() == step { self.streak + step } else { step };
        if self.streak.abs() == FRAMES_TO_JUDGE {
            let wanted = if step > 0 { 2 * self.vertices } else { self.vertices / 2 };
            (self.vertices, self.streak) = (wanted.clamp(LEAST, self.most), 0);
        }
    }
}
