//! Places examples along one to three axes, and weights them for any place between.

use glam::Vec3;

use super::face::{on_line, on_plane};

const MOST_AXES: usize = 3;
/// A place stays this share of a cell short of the grid's far end.
const SHORT_OF_THE_END: f32 = 0.001;

/// How much one example counts. It can be negative, or above 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weight {
    pub example: usize,
    pub weight: f32,
}

/// One direction of a grid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    /// The position of its dimension in the blend space.
    pub dimension: usize,
    pub min: f32,
    pub max: f32,
    /// How many grid points are spread evenly from `min` to `max`.
    pub point_count: usize,
}

/// An extra corner for faces, which lies between two examples or beyond them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PseudoExample(pub [Weight; 2]);

/// What a grid is made from. Examples are numbered within it, and pseudo examples after them.
#[derive(Debug, Clone, Default)]
pub struct GridParts {
    pub axes: Vec<Axis>,
    /// The position of its first example in the blend space. The rest follow that one.
    pub first_example: usize,
    /// Where each example lies along the axes.
    pub places: Vec<Vec3>,
    pub pseudo_examples: Vec<PseudoExample>,
    /// The corners of each segment, triangle or quad.
    pub faces: Vec<Vec<usize>>,
    /// The weights at each grid point, if they were stored. The first axis varies fastest.
    pub stored: Vec<Vec<Weight>>,
}

/// Why some parts make no grid.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum GridError {
    #[error("it has {0} dimensions, and a blend space has 1 to 3")]
    AxisCount(usize),
    #[error("it has no examples")]
    NoExamples,
    #[error("a {user} of it asks for example {index} of {count}")]
    NoSuchExample {
        user: &'static str,
        index: usize,
        count: usize,
    },
    #[error("the weights of one of its pseudo examples sum to nothing")]
    EmptyPseudoExample,
}

/// The layout of some examples. Weights are exact at its grid points, and linear between them.
#[derive(Debug, Clone)]
pub struct Grid {
    parts: GridParts,
    /// The places of the examples, and then those of the pseudo examples.
    corners: Vec<Vec3>,
}

impl Grid {
    /// Stored weights that do not fit the rest are stale, and are left out.
    pub fn new(mut parts: GridParts) -> Result<Self, GridError> {
        if !(1..=MOST_AXES).contains(&parts.axes.len()) {
            return Err(GridError::AxisCount(parts.axes.len()));
        }
        if parts.places.is_empty() {
            return Err(GridError::NoExamples);
        }
        let mut corners = parts.places.clone();
        for PseudoExample(pair) in &mut parts.pseudo_examples {
            corners.push(place_pseudo_example(pair, &parts.places)?);
        }
        for corner in parts.faces.iter().flatten() {
            check_index("face", *corner, corners.len())?;
        }

        let mut point_count: usize = 1;
        for axis in &mut parts.axes {
            axis.point_count = axis.point_count.max(2);
            point_count = point_count.saturating_mul(axis.point_count);
        }
        let mut stored = parts.stored.iter().flatten();
        if parts.stored.len() != point_count || stored.any(|one| one.example >= corners.len()) {
            parts.stored.clear();
        }
        Ok(Self { parts, corners })
    }

    pub fn parts(&self) -> &GridParts {
        &self.parts
    }

    /// The places that faces refer to: those of the examples, and then of the pseudo examples.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// Adds the weights at `place` to `sums`, which has one for each example of the blend space.
    pub(super) fn add_weights(&self, place: Vec3, sums: &mut [f32]) {
        let axes = &self.parts.axes;
        let has_usable_faces = axes.len() < MOST_AXES && !self.parts.faces.is_empty();
        if self.parts.stored.is_empty() && !has_usable_faces {
            self.add_corner(self.nearest_example(place), 1.0, sums);
            return;
        }
        // Each bit of `neighbour` picks the lower or the upper grid point on one axis.
        for neighbour in 0..1 << axes.len() {
            let mut point = [0; MOST_AXES];
            let mut share = 1.0;
            for (index, axis) in axes.iter().enumerate() {
                let cells = axis.cells_to(place[index]);
                let is_upper = neighbour & (1 << index) != 0;
                point[index] = cells as usize + usize::from(is_upper);
                share *= if is_upper {
                    cells.fract()
                } else {
                    1.0 - cells.fract()
                };
            }
            if share > 0.0 {
                self.add_grid_point(point, share, sums);
            }
        }
    }

    /// Adds `share` of the weights at one grid point, which is given by its number on each axis.
    pub fn add_grid_point(&self, point: [usize; MOST_AXES], share: f32, sums: &mut [f32]) {
        let mut place = Vec3::ZERO;
        let mut position: usize = 0;
        for (index, axis) in self.parts.axes.iter().enumerate().rev() {
            place[index] = axis.value_at(point[index]);
            position = position
                .saturating_mul(axis.point_count)
                .saturating_add(point[index]);
        }
        if let Some(stored) = self.parts.stored.get(position) {
            for one in stored {
                self.add_corner(one.example, one.weight * share, sums);
            }
            return;
        }
        let shares = match self.parts.axes.len() {
            1 => on_line(&self.parts.faces, &self.corners, place.x),
            _ => on_plane(&self.parts.faces, &self.corners, place.truncate()),
        };
        let Some(shares) = shares else {
            self.add_corner(self.nearest_example(place), share, sums);
            return;
        };
        for (corner, weight) in shares.face.iter().zip(shares.of_corners) {
            self.add_corner(*corner, weight * share, sums);
        }
    }

    /// Gives `weight` to an example. A pseudo example passes it on to its two.
    fn add_corner(&self, corner: usize, weight: f32, sums: &mut [f32]) {
        let sums = &mut sums[self.parts.first_example..];
        match corner.checked_sub(self.parts.places.len()) {
            None => sums[corner] += weight,
            Some(pseudo) => {
                for one in self.parts.pseudo_examples[pseudo].0 {
                    sums[one.example] += one.weight * weight;
                }
            }
        }
    }

    /// Distances are in shares of each axis, as the axes have different units.
    fn nearest_example(&self, place: Vec3) -> usize {
        let mut nearest = 0;
        let mut least = f32::INFINITY;
        for (example, own) in self.parts.places.iter().enumerate() {
            let mut distance = 0.0;
            for (index, axis) in self.parts.axes.iter().enumerate() {
                let length = (axis.max - axis.min).abs().max(f32::EPSILON);
                distance += ((own[index] - place[index]) / length).powi(2);
            }
            if distance < least {
                least = distance;
                nearest = example;
            }
        }
        nearest
    }
}

impl Axis {
    /// How many cells lie between the start of the axis and `value`, which is held within it.
    fn cells_to(&self, value: f32) -> f32 {
        let cell_count = (self.point_count - 1) as f32;
        let cells = (value - self.min) / (self.max - self.min) * cell_count;
        if cells.is_nan() {
            return 0.0;
        }
        cells.clamp(0.0, cell_count - SHORT_OF_THE_END)
    }

    fn value_at(&self, point: usize) -> f32 {
        self.min + (self.max - self.min) / (self.point_count - 1) as f32 * point as f32
    }
}

/// Makes the two weights sum to 1, and returns the place that they give.
fn place_pseudo_example(pair: &mut [Weight; 2], places: &[Vec3]) -> Result<Vec3, GridError> {
    let total = pair[0].weight + pair[1].weight;
    if total.abs() < f32::EPSILON {
        return Err(GridError::EmptyPseudoExample);
    }
    let mut place = Vec3::ZERO;
    for one in pair {
        check_index("pseudo example", one.example, places.len())?;
        one.weight /= total;
        place += places[one.example] * one.weight;
    }
    Ok(place)
}

fn check_index(user: &'static str, index: usize, count: usize) -> Result<(), GridError> {
    if index < count {
        Ok(())
    } else {
        Err(GridError::NoSuchExample { user, index, count })
    }
}
