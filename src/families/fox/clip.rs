//! Fox clips, self-contained or headerless.

mod decoder;
mod events;
mod units;

pub use self::decoder::curve_kind;
use self::decoder::{Decoder, Settings};
pub use self::units::mgsv_frame_rate;
use self::units::{Game, timing};
use crate::anim::{Clip, Timing};
use crate::catalog::Names;
use crate::families::context::PositionScale;
use crate::formats::Result;
use crate::formats::fox::gani::Gani;
use crate::formats::fox::layout::{Layout, Parts};
use crate::formats::fox::tracks::TrackTable;

fn game_of(gani: &Gani) -> Game {
    if gani.is_pes() { Game::Pes } else { Game::Mgsv }
}

/// Reads the timing of a self-contained clip, and none of its keys.
pub fn peek_gani(data: &[u8]) -> Result<Timing> {
    let gani = Gani::read(data)?;
    let table = gani.body()?;
    let game = game_of(&gani);
    timing(table.frames, table.ticks_per_frame, game, table.loops())
}

/// Reads the timing of a headerless clip, and none of its keys.
pub fn peek_headerless(layout: &Layout, body: &[u8]) -> Result<Timing> {
    let summary = layout.peek(body)?;
    let ticks_per_frame = layout.table.ticks_per_frame;
    timing(summary.frames, ticks_per_frame, Game::Mgsv, summary.loops)
}

/// Decodes a self-contained clip. Only damage to its body is an error.
pub fn from_gani(data: &[u8], names: &Names, scale: PositionScale) -> Result<Clip> {
    let gani = Gani::read(data)?;
    let body = gani.body()?;
    let spelled_names = gani.spelled_names().into_iter();
    let settings = Settings {
        game: game_of(&gani),
        scale,
        names,
        spelled_names: spelled_names.map(|name| (name.hash, name.text)).collect(),
        byte_count: data.len(),
    };
    let mut decoder = Decoder::new(&body, data, settings)?;
    decoder.read_extra("motion points", |decoder| {
        add_gani_points(decoder, &gani, data)
    });
    decoder.read_extra("shader tracks", |decoder| {
        for track in gani.shader_tracks() {
            let track = track?;
            decoder.add_shader_track(track.name, &track.table, data)?;
        }
        Ok(())
    });
    if let Some(events) = gani.events() {
        decoder.read_extra("events", |decoder| decoder.add_events(events));
    }
    Ok(decoder.finish())
}

/// Decodes a clip whose header is its archive's `layout`. Only damage to its body is an error.
pub fn from_headerless(
    layout: &Layout,
    parts: Parts,
    names: &Names,
    scale: PositionScale,
) -> Result<Clip> {
    let settings = Settings {
        game: Game::Mgsv,
        scale,
        names,
        spelled_names: Default::default(),
        byte_count: parts.body.len() + parts.points.len(),
    };
    let mut decoder = Decoder::new(&layout.table_of(parts.body)?, parts.body, settings)?;
    if !parts.points.is_empty() {
        decoder.read_extra("motion points", |decoder| {
            add_headerless_points(decoder, layout, parts.points)
        });
    }
    if !parts.events.is_empty() {
        decoder.read_extra("events", |decoder| decoder.add_events(parts.events));
    }
    Ok(decoder.finish())
}

/// A self-contained clip lists the parents of its points in their order.
fn add_gani_points(decoder: &mut Decoder, gani: &Gani, data: &[u8]) -> Result<()> {
    let parents = gani.point_parents()?;
    let Some(table) = gani.points()? else {
        return Ok(());
    };
    decoder.add_points(&table, data, |position, _| parents.get(position).copied())
}

/// A layout lists the parents of all its archive's points by name.
fn add_headerless_points(decoder: &mut Decoder, layout: &Layout, data: &[u8]) -> Result<()> {
    let table = TrackTable::read(data, 0)?;
    decoder.add_points(&table, data, |_, name| layout.parent_of(name))
}
