//! Connect points (`.fcnp`): named places on a model, where other things attach.

use binrw::BinRead;

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

/// The parent of a point that is placed from the model's origin.
pub const NO_PARENT: &str = "CNP_GLOBAL";
const FIRST_NODE_OFFSET: usize = 4;
/// The offset of the parent's name counts from this byte of the parameter.
const PARAMETER_VALUE_OFFSET: usize = 12;
const LONGEST_NAME: usize = 128;

/// Its offsets count from its own start.
#[derive(BinRead)]
struct Node {
    #[br(pad_before = 4)]
    name: i32,
    #[br(pad_before = 4)]
    placement: i32,
    #[br(pad_before = 0x10)]
    next: i32,
    parameter: i32,
}

#[derive(BinRead)]
struct Placement {
    #[br(pad_after = 4)]
    position: [f32; 3],
    rotation: [f32; 4],
}

#[derive(BinRead)]
struct ParameterValue {
    #[br(pad_before = 4)]
    text: i32,
}

/// A place that is fixed to one bone.
#[derive(Debug, Clone, PartialEq)]
pub struct ConnectPoint {
    pub name: String,
    /// The name of the bone that it is local to, or [`NO_PARENT`].
    pub parent: String,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

/// Reads the points, in the order of the file.
pub fn read(data: &[u8]) -> Result<Vec<ConnectPoint>> {
    let first: u32 = Reader::new(data, FIRST_NODE_OFFSET, "connect point header").read()?;
    let mut points = Vec::new();
    if first == 0 {
        return Ok(points);
    }
    let mut start = Reader::new(data, first as usize, "connect point");
    loop {
        // The offsets are signed, so the list can lead back into itself.
        limits::CONNECT_POINTS.check(points.len() + 1)?;
        let node: Node = start.peek()?;
        points.push(read_point(start, &node)?);
        if node.next == 0 {
            return Ok(points);
        }
        start = start.ahead(node.next, "connect point");
    }
}

fn read_point(start: Reader, node: &Node) -> Result<ConnectPoint> {
    let placement_start = start.ahead(node.placement, "connect point's place");
    let placement: Placement = placement_start.peek()?;
    placement_start.require_sane(&placement.position)?;
    placement_start.require_sane(&placement.rotation)?;

    let mut parent = NO_PARENT.into();
    if node.parameter != 0 {
        let parameter = start.ahead(node.parameter, "connect point's parent");
        let value_start = parameter.ahead(PARAMETER_VALUE_OFFSET, "connect point's parent");
        let value: ParameterValue = value_start.peek()?;
        parent = value_start.ahead(value.text, "name").text(LONGEST_NAME)?;
    }
    Ok(ConnectPoint {
        name: start.ahead(node.name, "name").text(LONGEST_NAME)?,
        parent,
        position: placement.position,
        rotation: placement.rotation,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::fox::fcnp;

    const POINTS: [(&str, &str, [f32; 3]); 2] = [
        ("CNP_EYE", "SKL_004_HEAD", [0.0, 0.1, 0.2]),
        ("CNP_SEAT", NO_PARENT, [1.0, 2.0, 3.0]),
    ];

    #[test]
    fn each_point_has_its_name_parent_and_place() {
        let points = read(&fcnp(&POINTS)).unwrap();
        assert_eq!(points.len(), POINTS.len());
        for (point, (name, parent, position)) in points.iter().zip(POINTS) {
            assert_eq!((&*point.name, &*point.parent), (name, parent));
            assert_eq!(point.position, position);
            assert_eq!(point.rotation, [0.0, 0.0, 0.0, 1.0]);
        }
    }

    #[test]
    fn a_list_that_is_cut_or_runs_in_a_circle_is_an_error() {
        const FIRST: usize = 16;
        const NEXT: usize = 0x20;
        let mut data = fcnp(&POINTS);
        assert!(read(&data[..FIRST + NEXT]).is_err());
        let step = i32::from_le_bytes(data[FIRST + NEXT..][..4].try_into().unwrap());
        data[FIRST + step as usize + NEXT..][..4].copy_from_slice(&(-step).to_le_bytes());
        let message = read(&data).unwrap_err().to_string();
        assert!(message.contains("count of connect points"));
    }
}
