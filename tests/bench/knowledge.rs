//! Indexing, restarting and searching, on articles made of the words of the sample shop.

use std::time::Instant;

use crate::{
    report,
    support::{Database::Sqlite, Setup},
};

const PASSAGES_IN_AN_ARTICLE: usize = 10;

pub async fn at(passages: usize) {
    let words: Vec<_> = include_str!("../../config/sample/faq.jsonl")
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    // One word in ten is rare, as names and codes are.
    let mut phrase = |length| {
        let word = |_| {
            if random.u8(..10) == 0 {
                format!("x{}", random.u32(..40_000))
            } else {
                words[random.usize(..words.len())].to_owned()
            }
        };
        (0..length).map(word).collect::<Vec<_>>().join(" ")
    };
    let setup = Setup::new(Sqlite)
        .await
        .set("BATON_KNOWLEDGE__SEARCH", "hybrid")
        .set("BATON_KNOWLEDGE__PATH", "help")
        .set("BATON_LIMITS__ENABLED", false);
    for article in 0..passages / PASSAGES_IN_AN_ARTICLE {
        let text: String = (0..PASSAGES_IN_AN_ARTICLE)
            .map(|_| format!("## {}\n\n{}.\n\n", phrase(3), phrase(50)))
            .collect();
        setup.write(&format!("help/{article}.md"), text.as_bytes());
    }
    let began = Instant::now();
    let mut server = setup.start();
    println!("{passages} passages: indexed in {:.1?}", began.elapsed());
    report("  restart", 5, async |_| server.crash_and_restart()).await;

    let settings = baton::config::load(None, std::iter::empty()).unwrap();
    let index =
        baton::knowledge::Library::open(&settings.knowledge, Some(&setup.path("baton-data")))
            .await
            .unwrap()
            .index();
    report("  search", 201, async |_| {
        assert!(!index.search(&phrase(10)).await.unwrap().is_empty())
    })
    .await;
    report("  a turn", 201, async |run| {
        drop(server.api.open(&run.to_string(), &phrase(10)).await.reply_after(1).await)
    })
    .await;
    println!("  resident: {} MB", server.resident_megabytes());
}
