//! Where each card of the gallery lies. It is all arithmetic, so any number of cards costs the same.

use std::ops::Range;

use egui::{Rangef, Rect, Vec2, pos2, vec2};

/// The room between cards, and round them all, in points.
pub const GAP: f32 = 10.0;
pub const CAPTION_HEIGHT: f32 = 38.0;
const NARROWEST_CARD: f32 = 32.0;

/// A grid of equal cards. Positions are in points, from the top left of all that can be scrolled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub picture: Vec2,
}

impl Grid {
    /// Fills `width` with cards that are about as wide as `wanted`.
    pub fn new(width: f32, wanted: f32, pixels_per_point: f32) -> Self {
        let columns = ((width - GAP) / (wanted + GAP)).round().max(1.0);
        let card_width = ((width - GAP) / columns - GAP).max(NARROWEST_CARD);
        // A picture is sharp only if it covers whole pixels.
        let pixels = Vec2::splat(card_width * pixels_per_point).floor();
        Self {
            columns: columns as usize,
            picture: pixels / pixels_per_point,
        }
    }

    fn card_size(&self) -> Vec2 {
        self.picture + vec2(0.0, CAPTION_HEIGHT)
    }

    fn row_height(&self) -> f32 {
        self.card_size().y + GAP
    }

    /// The height of `count` cards.
    pub fn height(&self, count: usize) -> f32 {
        count.div_ceil(self.columns) as f32 * self.row_height() + GAP
    }

    pub fn card(&self, index: usize) -> Rect {
        let column = (index % self.columns) as f32;
        let row = (index / self.columns) as f32;
        let corner = pos2(
            GAP + column * (self.picture.x + GAP),
            GAP + row * self.row_height(),
        );
        Rect::from_min_size(corner, self.card_size())
    }

    /// Those of `count` cards that lie at least partly within `heights`.
    pub fn cards_within(&self, heights: Rangef, count: usize) -> Range<usize> {
        let first_row = (heights.min / self.row_height()).floor() as usize;
        let end_row = ((heights.max - GAP) / self.row_height()).ceil() as usize;
        let end = (end_row * self.columns).min(count);
        (first_row * self.columns).min(end)..end
    }

    /// The scroll position that keeps at the top the row that `before` had there at `scrolled`.
    pub fn scroll_to_keep_place(&self, before: Self, scrolled: f32) -> f32 {
        // Rounding down would lose a row whenever the position is a hair short of that row's top.
        let row_before = (scrolled / before.row_height()).round() as usize;
        let row = row_before * before.columns / self.columns;
        row as f32 * self.row_height()
    }

    /// The scroll position nearest to that of `in_view` at which a card can be seen whole.
    pub fn scroll_to_show(&self, index: usize, in_view: Rangef) -> f32 {
        let card = self.card(index).expand(GAP);
        in_view
            .min
            .max(card.bottom() - in_view.span())
            .min(card.top())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cards_fill_the_width_and_only_a_screenful_is_in_view() {
        let grid = Grid::new(810.0, 150.0, 1.0);
        assert_eq!(grid.columns, 5);
        assert_eq!(grid.card(4).right(), 810.0 - GAP);
        assert_eq!(grid.cards_within(Rangef::new(0.0, 500.0), 25_000), 0..15);

        let end = grid.height(25_000);
        let last_screen = Rangef::new(end - 500.0, end);
        assert_eq!(grid.cards_within(last_screen, 25_000), 24_985..25_000);
        assert_eq!(grid.cards_within(last_screen, 7), 7..7);
    }

    #[test]
    fn the_top_row_stays_while_the_window_is_made_wider() {
        let mut grid = Grid::new(810.0, 150.0, 1.25);
        let mut scrolled = 1001.0 * grid.row_height();
        for width in 811..880 {
            let wider = Grid::new(width as f32, 150.0, 1.25);
            // The scroll area puts its contents on whole pixels.
            scrolled = (wider.scroll_to_keep_place(grid, scrolled) * 1.25).round() / 1.25;
            grid = wider;
        }
        assert!((grid.card(5005).top() - GAP - scrolled).abs() < 1.0);
    }

    #[test]
    fn showing_a_card_scrolls_no_further_than_it_must() {
        let grid = Grid::new(810.0, 150.0, 1.0);
        let in_view = Rangef::new(100.0, 600.0);
        assert_eq!(grid.scroll_to_show(5, in_view), 100.0);
        assert_eq!(grid.scroll_to_show(0, in_view), 0.0);
        assert_eq!(grid.scroll_to_show(15, in_view), grid.height(20) - 500.0);
    }
}
