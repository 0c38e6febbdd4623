use super::element::Place;
use super::{Element, recognises};
use crate::formats::text::tests::as_saved;
use crate::formats::{FormatError, limits};

fn error_of(text: &str) -> FormatError {
    Element::parse(text.as_bytes()).unwrap_err()
}

#[test]
fn reads_the_same_however_it_was_saved() {
    let mut item = Element::new("Item").with("TagState", "café");
    item.append_comments(Place::Before, vec![" note ".into()]);
    let expected = Element::new("History").holding([item]);
    let text = "<?xml version=\"1.0\" encoding=\"us-ascii\"?>\n\
        <History>\n <!-- note -->\n <Item  TagState = 'café' />\n</History>\n\n";
    for bytes in as_saved(text) {
        assert!(recognises(&bytes));
        assert_eq!(Element::parse(&bytes).unwrap(), expected);
    }
}

#[test]
fn malformed_xml_names_its_line_and_its_tag_and_says_so_once() {
    let cases = [
        (
            "<a>\n<b>\n</a>",
            3,
            "<b> from line 2 is not closed before </a>",
        ),
        ("<a/>\n</b>", 2, "</b> closes nothing"),
        ("<a>\n<b>", 2, "<b> is never closed"),
        ("<a/>\n<b/>", 2, "<b> is a second root element"),
        (
            "<a>\n\n\n<b c=1/></a>",
            4,
            "<b> has a value that is not in quotes",
        ),
        (
            "<a>\n<b c='1' c='2'/></a>",
            2,
            "<b> has the same attribute twice",
        ),
        ("<a>\n<b c='x&y'/></a>", 2, "<b> has an & in c that"),
        (
            "<a>\n<b c='1/></a>",
            2,
            "in <b>, attribute value not closed",
        ),
        ("<a>\n<!-- </a>", 2, "in <a>, comment not closed"),
    ];
    for (text, line, cause) in cases {
        let error = error_of(text);
        assert!(matches!(error, FormatError::Xml { .. }), "{text}");
        let message = error.to_string();
        let start = format!("line {line}: malformed XML: {cause}");
        assert!(message.starts_with(&start), "{message}");
        assert_eq!(message.matches("XML").count(), 1, "{message}");
    }
}

#[test]
fn too_deep_a_tree_is_refused() {
    let error = error_of(&"<a>".repeat(500));
    assert!(matches!(error, FormatError::OverLimit { .. }));
}

#[test]
fn too_many_elements_are_refused() {
    let text = format!("<a>{}</a>", "<b/>".repeat(limits::XML_ELEMENTS.most));
    let message = error_of(&text).to_string();
    assert!(message.contains("past the limit of 1000000"));
}

#[test]
fn any_text_survives_writing() {
    let mut element = Element::new("a").with("b", "\"<&'>\n\tx");
    element.text = "a & <b>".into();
    let bytes = element.to_bytes().unwrap();
    assert_eq!(Element::parse(&bytes).unwrap(), element);
}

#[test]
fn comments_survive_writing_and_the_removal_of_their_element() {
    let without_spaces = |root: &Element| {
        let text = String::from_utf8(root.to_bytes().unwrap()).unwrap();
        text.replace(['\n', ' '], "")
    };
    let text = "<!--top--><a><!--first--><b><!--inside--></b><c/><!--a---rule--></a><!--bottom-->";
    let mut root = Element::parse(text.as_bytes()).unwrap();
    assert_eq!(without_spaces(&root), text);

    root.remove_child(0);
    root.children[0].replace_with(Element::new("d"));
    assert_eq!(
        without_spaces(&root),
        "<!--top--><a><!--first--><!--inside--><d/><!--a---rule--></a><!--bottom-->"
    );
}

#[test]
fn numbers_are_read_as_c_reads_them() {
    let element = Element::new("a")
        .with("time", "-4.5e+001s")
        .with("word", "x")
        .with("Index", "-1")
        .with("on", "TRUE");
    assert_eq!(element.number("Time", 7.0), -45.0);
    assert_eq!(element.number("word", 7.0), 0.0);
    assert_eq!(element.number("missing", 7.0), 7.0);
    assert_eq!(element.unsigned("index", 0), u32::MAX);
    assert!(element.flag("on"));
    assert!(!element.flag("word"));
}
