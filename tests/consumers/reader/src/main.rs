//! A program outside the workspace that depends on the reader alone.

use tsugi_store::{KnowledgeBase, Result};

fn main() -> Result<()> {
    let kb = KnowledgeBase::open(std::env::args().nth(1).expect("give the path of format-1.tsugi"))?;
    kb.verify()?;
    let next: Vec<_> = kb.after("切手を貼る")?.map(|entry| Ok(entry?.second()?.to_string())).collect::<Result<_>>()?;
    assert_eq!(next, ["ポストに入れる", "送る"]);
    assert_eq!(kb.before("飲む")?.count(), 1);
    assert_eq!(kb.with_noun("封筒")?.count(), 1);
    assert_eq!(kb.frames("貼る")?[0].slots[0].nouns[0].noun, "切手");
    let entry = std::thread::spawn(move || kb.pair("切手を貼る", "ポストに入れる")?.expect("the pair").to_entry(1));
    assert_eq!(entry.join().expect("the thread ends")?.shared.to_string(), "g-g n-w");
    println!("the reader works");
    Ok(())
}
