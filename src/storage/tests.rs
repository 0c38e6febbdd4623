use std::cell::Cell;

use super::*;
use crate::fixtures::Scratch;
use crate::fixtures::fox::zip;
use crate::formats::FormatError;

fn counting(length: usize) -> Vec<u8> {
    (0..length).map(|index| index as u8).collect()
}

#[test]
fn a_member_of_a_member_is_read_by_range() {
    let scratch = Scratch::new();
    let file = Source::disk(&scratch.write("outer.bin", counting(100))).unwrap();
    let middle = file.member(Member::plain("/a/middle.bin".into(), 10..60));
    let inner = middle.member(Member::plain("inner.bin".into(), 5..20));

    let reader = inner.open().unwrap();
    assert_eq!(*reader.read_range(2..5, "part").unwrap(), [17, 18, 19]);
    let error = reader.read_range(10..16, "part").unwrap_err().to_string();
    assert!(error.contains("the part at offset 0xa"), "{error}");
    assert_eq!(inner.member_path(), "/a/middle.bin/inner.bin");
    assert_eq!(inner.file_identity(), file.identity());
}

#[test]
fn a_table_is_parsed_from_little_more_than_it_needs() {
    let scratch = Scratch::new();
    let file = Source::disk(&scratch.write("a.bin", counting(1 << 20))).unwrap();
    let most_given = Cell::new(0);
    let byte_at = |offset: usize| {
        file.open().unwrap().parse_start(|data| {
            most_given.set(data.len());
            data.get(offset).copied().ok_or(FormatError::Truncated {
                what: "table",
                offset,
                length: data.len(),
            })
        })
    };
    assert_eq!(byte_at(5000).unwrap(), 136);
    assert!(most_given.get() < 50_000);

    let error = byte_at(1 << 21).unwrap_err().to_string();
    assert!(error.contains("1048576 bytes"), "{error}");
}

#[test]
fn a_changed_file_keeps_its_identity_and_cannot_be_read_at_old_offsets() {
    let scratch = Scratch::new();
    let path = scratch.write("a.bin", "first");
    let old = Source::disk(&path).unwrap();
    scratch.write("a.bin", "the second");
    let new = Source::disk(&path).unwrap();

    assert_eq!(old.identity(), new.identity());
    assert_ne!(old.version(), new.version());
    assert!(old.read().unwrap_err().to_string().contains("has changed"));
}

#[test]
fn a_zip_member_is_unpacked_and_its_checksum_is_tested() {
    let only_member = |bytes: Vec<u8>| {
        let source = Source::memory("a.zip", bytes.into());
        Members::of_zip(&source)
            .unwrap()
            .into_list()
            .remove(0)
            .unwrap()
    };
    let mut bytes = zip(&[("a/b.bin", &counting(5000))]);
    let member = only_member(bytes.clone());
    assert_eq!(member.read_head(3).unwrap(), [0, 1, 2]);
    assert_eq!(member.read().unwrap(), counting(5000));

    let directory = bytes.windows(4).position(|tag| tag == b"PK\x01\x02");
    bytes[directory.unwrap() + 16] ^= 1;
    let error = only_member(bytes).read().unwrap_err().to_string();
    assert!(error.contains("checksum"), "{error}");
}

#[test]
fn a_change_is_reported_once_to_every_dependent_after_the_file_holds_still() {
    let scratch = Scratch::new();
    let source = Source::disk(&scratch.write("a.trk", "first")).unwrap();
    let mut watchlist = Watchlist::default();
    for dependent in ["walk", "walk", "run"] {
        watchlist.add(source.file().unwrap(), dependent);
    }
    scratch.write("a.trk", "the second");

    assert_eq!(watchlist.poll(), [""; 0]);
    assert_eq!(watchlist.poll(), ["walk", "run"]);
    assert_eq!(watchlist.poll(), [""; 0]);
}
