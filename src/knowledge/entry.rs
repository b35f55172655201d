/// One thing that Baton can cite: an FAQ entry or an article.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    /// Ways in which customers ask for it. Articles have none.
    pub questions: Vec<String>,
    /// Never empty. An FAQ entry's one passage is its answer.
    pub passages: Vec<Passage>,
}

/// A part of an entry that is short enough to quote.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub heading: Option<String>,
    /// Markdown.
    pub text: String,
}
