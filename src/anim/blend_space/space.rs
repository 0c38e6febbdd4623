//! A whole blend space, and the weights that it gives its examples.

use glam::Vec3;

use super::dimension::Dimension;
use super::example::Example;
use super::grid::{Grid, Weight};

/// An example that counts for less than this is not played.
const SMALLEST_WEIGHT: f32 = 1e-4;
/// A weight beyond this comes from a broken layout, and would tear the figure apart.
const LARGEST_WEIGHT: f32 = 1e3;

/// Example clips, and the grids that weight them. A combined blend space has several grids.
#[derive(Debug, Clone)]
pub struct BlendSpace {
    pub dimensions: Vec<Dimension>,
    /// There is at least one.
    pub examples: Vec<Example>,
    /// Their axes and examples are among those above.
    pub grids: Vec<Grid>,
}

impl BlendSpace {
    /// A value for each dimension, at which there is movement to see.
    pub fn default_values(&self) -> Vec<f32> {
        let is_alone = self.dimensions.len() == 1;
        let dimensions = self.dimensions.iter();
        dimensions.map(|one| one.showing_value(is_alone)).collect()
    }

    /// The segments of one *round*, after which all the examples are back at their start together.
    pub fn segments_per_round(&self) -> usize {
        let mut count = 1;
        for example in &self.examples {
            let step = count;
            while count % example.segment_count() != 0 {
                count += step;
            }
        }
        count
    }

    /// How many examples and faces are looked at to find the weights at some values, roughly.
    pub fn cost(&self) -> usize {
        let faces = self.grids.iter().map(|grid| grid.parts().faces.len());
        self.examples.len() + faces.sum::<usize>()
    }

    /// The examples that count at `values`, the heaviest first. Their weights sum to 1.
    pub(super) fn weights(&self, values: &[f32]) -> Vec<Weight> {
        let mut sums = vec![0.0; self.examples.len()];
        for grid in self.chosen_grids(values) {
            let mut place = Vec3::ZERO;
            for (index, axis) in grid.parts().axes.iter().enumerate() {
                place[index] = values[axis.dimension] * self.dimensions[axis.dimension].scale;
            }
            grid.add_weights(place, &mut sums);
        }
        let mut weights = Vec::new();
        for (example, weight) in sums.into_iter().enumerate() {
            if weight.abs() >= SMALLEST_WEIGHT {
                weights.push(Weight { example, weight });
            }
        }
        let total: f32 = weights.iter().map(|one| one.weight).sum();
        for one in &mut weights {
            one.weight /= total;
        }
        let is_sound = weights.iter().all(|one| one.weight.abs() < LARGEST_WEIGHT);
        if weights.is_empty() || !is_sound {
            return vec![Weight {
                example: 0,
                weight: 1.0,
            }];
        }
        weights.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        weights
    }

    /// The grids that play at `values`. Of those along a dimension that chooses, only one does.
    fn chosen_grids(&self, values: &[f32]) -> Vec<&Grid> {
        let mut grids: Vec<&Grid> = self.grids.iter().collect();
        for (index, dimension) in self.dimensions.iter().enumerate() {
            if !dimension.chooses_grid {
                continue;
            }
            let mut nearest: Option<&Grid> = None;
            let mut least = f32::INFINITY;
            for grid in std::mem::take(&mut grids) {
                let axes = &grid.parts().axes;
                let Some(axis) = axes.iter().find(|axis| axis.dimension == index) else {
                    grids.push(grid);
                    continue;
                };
                let distance = dimension.distance_outside(values[index], axis.min, axis.max);
                if distance < least {
                    least = distance;
                    nearest = Some(grid);
                }
            }
            grids.extend(nearest);
        }
        grids
    }
}
