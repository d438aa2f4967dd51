//! A program outside the workspace that depends on the whole library, with its built-in models.

use std::error::Error;

use tsugi_api::{
    Toolkit,
    build::{Job, Settings},
    input::Source,
    lookup::{Options, Searcher},
    score::Scorer,
};

fn main() -> Result<(), Box<dyn Error>> {
    let toolkit = Toolkit::default();
    let mut searcher = Searcher::new(&toolkit)?;
    let best = searcher.lookup("薬を飲みました", &Options::default())?.first().ok_or("no entry")?;
    assert_eq!(best.matched, "薬を飲む");

    let mut scorer = Scorer::new(&toolkit)?;
    assert!(scorer.score("雨が降る", "傘を差す")? > scorer.score("雨が降る", "本を読む")?);

    let corpus = [Source::from_bytes("diary.txt", "薬を飲んで寝た。", &Default::default())];
    let job = Job { toolkit: &toolkit, memory: 64 << 20, progress: &() };
    job.build(&corpus, "diary.tsugi".as_ref(), None, Settings::default())?;
    assert_eq!(Toolkit::open("diary.tsugi")?.knowledge_base()?.meta()?.sentences, 1);
    println!("the library works");
    Ok(())
}
