//! What is written about a clip: by the user, or in a notes file.

use super::snapshot::Library;
use crate::catalog::{Archive, ClipEntry};
use crate::formats::notes;

/// The notes on an archive, in the form that modders publish.
pub struct NotesList {
    pub text: String,
    /// How many notes the text holds.
    pub count: usize,
    /// How many are left out, as their clips have no number.
    pub unnumbered: usize,
}

impl Library {
    /// Returns the note to show for a clip: the user's own, or else that of a notes file.
    ///
    /// It is quick enough for every row or tile of every frame, as is [`Self::is_starred`].
    pub fn note(&self, entry: &ClipEntry) -> Option<&str> {
        self.own_note(entry).or(self.published_note(entry))
    }

    pub fn own_note(&self, entry: &ClipEntry) -> Option<&str> {
        let note = self.annotations().get(entry)?.note.trim();
        if note.is_empty() { None } else { Some(note) }
    }

    /// Returns what a notes file says of the clip.
    pub fn published_note(&self, entry: &ClipEntry) -> Option<&str> {
        self.catalog().notes_files().note(entry)
    }

    pub fn is_starred(&self, entry: &ClipEntry) -> bool {
        let annotation = self.annotations().get(entry);
        annotation.is_some_and(|annotation| annotation.is_starred)
    }

    /// Lists the notes that are shown for the clips of `archive`.
    pub fn notes_list(&self, archive: &Archive) -> NotesList {
        let mut numbered = Vec::new();
        let mut unnumbered = 0;
        for entry in &archive.clips {
            match (entry.number, self.note(entry)) {
                (Some(number), Some(note)) => numbered.push((number, note)),
                (None, Some(_)) => unnumbered += 1,
                (_, None) => {}
            }
        }
        numbered.sort_unstable();
        NotesList {
            count: numbered.len(),
            text: notes::write(&archive.name, numbered),
            unnumbered,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::families::DEMO_ARCHIVE;
    use crate::fixtures::{Scratch, open, open_sound};

    /// The note on the clip numbered 1 in each archive.
    fn second_notes(library: &Library) -> Vec<Option<&str>> {
        let seconds = library.clips().filter(|entry| entry.number == Some(1));
        seconds.map(|entry| library.note(entry)).collect()
    }

    #[test]
    fn notes_go_to_the_archive_of_their_name_or_to_the_only_one() {
        let scratch = Scratch::new();
        let first = scratch.write("first.mtar", DEMO_ARCHIVE);
        let second = scratch.write("second.mtar", DEMO_ARCHIVE);
        let named = scratch.write("Second.mtar.txt", "0-1: moves\n0001 -- fast");
        let other = scratch.write("list.md", "# Clips\n\n- 1: jogs");

        let library = open_sound(&[named, first.clone(), second.clone()]);
        assert_eq!(second_notes(&library), [None, Some("moves; fast")]);
        let library = open_sound(&[first.clone(), other.clone()]);
        assert_eq!(second_notes(&library), [Some("jogs")]);

        let (library, problems) = open(&[other, first, second]);
        assert_eq!(second_notes(&library), [None, None]);
        assert!(problems[0].message.contains("none of the open archives"));
    }

    #[test]
    fn in_a_folder_only_a_namesake_counts() {
        let scratch = Scratch::new();
        scratch.write("mod.mtar", DEMO_ARCHIVE);
        scratch.write("mod.txt", "1: jogs");
        scratch.write("readme.txt", "1: unpack\n2: copy");
        let library = open_sound(&[scratch.path().into()]);
        assert_eq!(second_notes(&library), [Some("jogs")]);
    }

    #[test]
    fn a_number_past_the_end_gets_a_warning() {
        let scratch = Scratch::new();
        let (_, problems) = open(&[
            scratch.write("a.mtar", DEMO_ARCHIVE),
            scratch.write("a.txt", "6: one too many"),
        ]);
        assert!(!problems[0].is_error);
        assert!(problems[0].message.contains("those of a end at 5"));
    }
}
