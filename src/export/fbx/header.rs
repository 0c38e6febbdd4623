//! The records that come before the objects.

use std::collections::BTreeMap;

use super::clock::Clock;
use super::objects::ObjectId;
use super::record::{Record, property};
use super::take::Take;

const CREATOR: &str = concat!("Ganiview ", env!("CARGO_PKG_VERSION"));
const FORMAT_VERSION: i32 = 7400;

// The SDK refuses a file unless its id and its footer derive from its time of creation. These
// three are known to agree, and being fixed they make the same export give the same bytes.
const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
const FILE_ID: [u8; 16] = 0x28B3_2AEB_B624_CCC2_BFC8_B02A_A92B_FCF1_u128.to_be_bytes();
pub const FOOTER_ID: [u8; 16] = 0xFABC_AB09_D0C8_D466_B176_FB83_1CF7_267E_u128.to_be_bytes();

/// `first_take` sets the scene's rate and length. `counts` has the number of objects of each record
/// name.
pub fn header(first_take: Option<&Take>, counts: &BTreeMap<&str, usize>) -> Vec<Record> {
    vec![
        header_extension(),
        Record::new("FileId").value(FILE_ID.to_vec()),
        Record::new("CreationTime").value(CREATION_TIME),
        Record::new("Creator").value(CREATOR),
        global_settings(first_take),
        documents(first_take),
        Record::new("References"),
        definitions(counts),
    ]
}

fn header_extension() -> Record {
    let time_stamp = Record::new("CreationTimeStamp")
        .field("Version", 1000)
        .field("Year", 1970)
        .field("Month", 1)
        .field("Day", 1)
        .field("Hour", 10)
        .field("Minute", 0)
        .field("Second", 0)
        .field("Millisecond", 0);
    Record::new("FBXHeaderExtension")
        .field("FBXHeaderVersion", 1003)
        .field("FBXVersion", FORMAT_VERSION)
        .field("EncryptionType", 0)
        .child(time_stamp)
        .field("Creator", CREATOR)
}

/// The axes are right-handed, with y up and the front along +z. One unit is a centimetre.
fn global_settings(first_take: Option<&Take>) -> Record {
    let mut clock = Clock::DEFAULT;
    let mut stop = 0;
    if let Some(take) = first_take {
        clock = take.clock;
        stop = take.stop();
    }
    Record::new("GlobalSettings")
        .field("Version", 1000)
        .properties([
            property::integer("UpAxis", 1),
            property::integer("UpAxisSign", 1),
            property::integer("FrontAxis", 2),
            property::integer("FrontAxisSign", 1),
            property::integer("CoordAxis", 0),
            property::integer("CoordAxisSign", 1),
            property::integer("OriginalUpAxis", 1),
            property::integer("OriginalUpAxisSign", 1),
            property::double("UnitScaleFactor", 1.0),
            property::double("OriginalUnitScaleFactor", 1.0),
            property::choice("TimeMode", clock.mode),
            property::time("TimeSpanStart", 0),
            property::time("TimeSpanStop", stop),
            property::double("CustomFrameRate", clock.rate),
        ])
}

fn documents(first_take: Option<&Take>) -> Record {
    let active_take = match first_take {
        Some(take) => take.name.as_str(),
        None => "",
    };
    let document = Record::new("Document")
        .value(ObjectId::DOCUMENT.0)
        .value("Scene")
        .value("Scene")
        .properties([property::text("ActiveAnimStackName", active_take)])
        .field("RootNode", ObjectId::SCENE.0);
    Record::new("Documents").field("Count", 1).child(document)
}

/// The SDK reads no object of a type that is not listed here.
fn definitions(counts: &BTreeMap<&str, usize>) -> Record {
    let object_type = |name: &str, count: usize| {
        let record = Record::new("ObjectType").value(name);
        record.field("Count", count as i32)
    };
    let total = 1 + counts.values().sum::<usize>();
    Record::new("Definitions")
        .field("Version", 100)
        .field("Count", total as i32)
        .child(object_type("GlobalSettings", 1))
        .children(counts.iter().map(|(name, count)| object_type(name, *count)))
}
