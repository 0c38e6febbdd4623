//! What goes along when an edit moves the later items of a lane.

use super::support::{edit, history, xml};
use crate::fixtures::{demo_library, entry};
use crate::formats::mannequin::history::Action;
use crate::sequence::{Edit, Sequence};

const UPPER_WAVE: usize = 3;

/// Three walks with a wave over the last, a tag change, and a speed that is set five times.
fn walks() -> Sequence {
    let script = "demo_walk_lp@0,ScopeMask=Body demo_walk_lp@4,ScopeMask=Body \
                  demo_walk_lp@8,ScopeMask=Body demo_wave@9,ScopeMask=Upper \
                  demo_wave@20,ScopeMask=Upper {calm}@10";
    let mut sequence = Sequence::from_parts(history(script).with("EndTime", 30), Vec::new());
    for time in [1.0, 4.0, 6.0, 8.0, 11.0] {
        let parameter = Edit::Parameter {
            name: "TravelSpeed".into(),
            value: [0.0, 0.0, 0.0, time as f32, 0.0, 0.0, 1.0],
            time,
        };
        edit(&mut sequence, parameter, &demo_library());
    }
    sequence
}

/// Every item after `change`, with its time. A speed goes by the time that it was first set at.
fn items_after(change: Edit) -> String {
    let mut sequence = walks();
    edit(&mut sequence, change, &demo_library());
    let mut words = Vec::new();
    for item in sequence.items() {
        let what = match item.action {
            Action::Request(request) => request.scope_mask,
            Action::Tags(tags) => tags,
            Action::Parameter { value, .. } => value[3].to_string(),
            Action::Inert => continue,
        };
        words.push(format!("{what}@{}", item.time));
    }
    let end = sequence.history.number("EndTime", 0.0);
    format!("{} end@{end}", words.join(" "))
}

#[test]
fn closing_a_gap_brings_everything_after_it_forward_together() {
    assert_eq!(
        items_after(Edit::DeleteWithGap { item: 1 }),
        "Body@0 1@1 Body@4 8@4 Upper@5 calm@6 11@7 Upper@16 end@26"
    );
}

#[test]
fn a_trimmed_end_takes_everything_after_it_along() {
    assert_eq!(
        items_after(Edit::TrimEnd { item: 0, time: 5.0 }),
        "Body@0 1@1 Body@5 4@5 6@7 Body@9 8@9 Upper@10 calm@11 11@12 Upper@21 end@31"
    );
    assert_eq!(
        items_after(Edit::Speed {
            item: 0,
            speed: 2.0
        }),
        "Body@0 1@1 Body@2 4@2 6@4 Body@6 8@6 Upper@7 calm@8 11@9 Upper@18 end@28"
    );
}

#[test]
fn a_value_that_is_trimmed_away_still_counts_for_the_next_item() {
    assert_eq!(
        items_after(Edit::TrimEnd { item: 0, time: 0.5 })
            .split(" 6@")
            .next(),
        Some("Body@0 Body@0.5 4@0.5")
    );
    let mut sequence = walks();
    let speed_at_8 = 9;
    edit(
        &mut sequence,
        Edit::Delete { item: speed_at_8 },
        &demo_library(),
    );
    edit(
        &mut sequence,
        Edit::TrimEnd { item: 1, time: 5.0 },
        &demo_library(),
    );
    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    assert_eq!(schedule.parameters_at(5.0).next().unwrap().1[3], 6.0);
}

#[test]
fn a_lane_over_another_moves_only_its_own_items() {
    assert_eq!(
        items_after(Edit::CloseGap { item: UPPER_WAVE }),
        "Body@0 Upper@0 1@1 Body@4 4@4 6@6 Body@8 8@8 calm@10 Upper@11 11@11 end@30"
    );
}

/// A hero and a dog, each with an item at each of its times. The dog's come first in the file.
fn hero_and_dog(hero_times: &[f64], dog_times: &[f64]) -> Sequence {
    let preview = r#"<MannequinPreview><controllerDef filename="pair.xml"/></MannequinPreview>"#;
    let controller = r#"<ControllerDef><ScopeDefs>
        <Hero layer="0" numLayers="1" context="Hero"/>
        <Dog layer="0" numLayers="1" context="Dog"/>
    </ScopeDefs></ControllerDef>"#;
    let parts = vec![("", xml(preview)), ("pair.xml", xml(controller))];
    let mut sequence = Sequence::from_parts(xml("<History/>"), parts);
    let library = demo_library();
    for (lane, times) in [(1, dog_times), (0, hero_times)] {
        for &time in times {
            let clips = vec![entry(&library, "demo_walk_lp")];
            edit(&mut sequence, Edit::Add { clips, lane, time }, &library);
        }
    }
    sequence
}

/// When each item starts once the dog's first has been deleted with its gap.
fn starts_without_first_of_dog(mut sequence: Sequence) -> String {
    let library = demo_library();
    edit(&mut sequence, Edit::DeleteWithGap { item: 0 }, &library);
    let schedule = sequence.compile(&library).unwrap().schedule;
    let mut words = Vec::new();
    for lane in &schedule.lanes {
        for &bar in &lane.bars {
            words.push(format!("{}@{}", lane.name, schedule.bars[bar].start));
        }
    }
    words.join(" ")
}

#[test]
fn closing_one_characters_gap_does_not_pile_up_the_items_of_another() {
    assert_eq!(
        starts_without_first_of_dog(hero_and_dog(&[0.0, 3.0, 6.0], &[0.0, 8.0])),
        "Hero@0 Hero@3 Hero@6 Dog@0"
    );
    assert_eq!(
        starts_without_first_of_dog(hero_and_dog(&[0.0, 3.0, 6.0], &[0.0])),
        "Hero@0 Hero@3 Hero@6"
    );
    // With no start in the time that is taken out, the two stay in step.
    assert_eq!(
        starts_without_first_of_dog(hero_and_dog(&[0.0, 6.0], &[2.0, 6.0])),
        "Hero@0 Hero@2 Dog@2"
    );
}
