//! Shares a place out among the corners of the segment, triangle or quad that suits it best.

use glam::{Vec2, Vec3};

/// A place outside every face is looked for again with this much more leeway each time.
const LEEWAY_STEP: f32 = 0.05;
/// With this many steps of leeway the search gives up, and takes the last face.
const MOST_LEEWAY_STEPS: f32 = 46.0;

/// A face, and the share of each of its corners. They sum to 1, and some may be negative.
#[derive(Debug, Clone, Copy)]
pub struct Shares<'a> {
    pub face: &'a [usize],
    pub of_corners: [f32; 4],
}

impl Shares<'_> {
    /// How far the worst share lies outside 0 to 1.
    fn excess(&self) -> f32 {
        let mut excess: f32 = 0.0;
        for share in self.of_corners {
            excess = excess.max(-share).max(share - 1.0);
        }
        excess
    }

    fn is_finite(&self) -> bool {
        self.of_corners.iter().all(|share| share.is_finite())
    }
}

/// Takes the first segment that holds `place`, or else the one that it is least outside.
pub fn on_line<'a>(faces: &'a [Vec<usize>], points: &[Vec3], place: f32) -> Option<Shares<'a>> {
    let mut candidates = Vec::new();
    for face in faces {
        if let [from, to] = face[..] {
            let fraction = (place - points[from].x) / (points[to].x - points[from].x);
            let of_corners = [1.0 - fraction, fraction, 0.0, 0.0];
            candidates.push(Shares { face, of_corners });
        }
    }
    let usable = candidates.into_iter().filter(Shares::is_finite);
    usable.min_by(|a, b| a.excess().total_cmp(&b.excess()))
}

/// Takes the first of the faces that need the least leeway to hold `place`.
pub fn on_plane<'a>(faces: &'a [Vec<usize>], points: &[Vec3], place: Vec2) -> Option<Shares<'a>> {
    let mut best = None;
    let mut fewest_steps = MOST_LEEWAY_STEPS + 1.0;
    let mut last = None;
    for face in faces {
        let offset = |corner: usize| points[corner].truncate() - place;
        let areas = match face[..] {
            [a, b, c] => {
                let [a, b, c] = opposite_areas([a, b, c].map(offset));
                [a, b, c, 0.0]
            }
            [a, b, c, d] => quad_areas([a, b, c, d].map(offset)),
            _ => continue,
        };
        let total: f32 = areas.iter().sum();
        let of_corners = areas.map(|area| area / total);
        let shares = Shares { face, of_corners };
        if !shares.is_finite() {
            continue;
        }
        let steps = (shares.excess() / LEEWAY_STEP).ceil();
        if steps < fewest_steps {
            fewest_steps = steps;
            best = Some(shares);
        }
        last = Some(shares);
    }
    best.or(last)
}

/// For each corner of a triangle, twice the signed area between the origin and the other two.
fn opposite_areas([a, b, c]: [Vec2; 3]) -> [f32; 3] {
    [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)]
}

/// Sums the areas of the triangles that have the origin on their own side of the quad's diagonal.
fn quad_areas(corners: [Vec2; 4]) -> [f32; 4] {
    let mut sums = [0.0; 4];
    for first in 0..4 {
        let triangle = [first, (first + 1) % 4, (first + 3) % 4];
        let areas = opposite_areas(triangle.map(|corner| corners[corner]));
        if areas[0] >= 0.0 {
            for (corner, area) in triangle.into_iter().zip(areas) {
                sums[corner] += area;
            }
        }
    }
    sums
}
