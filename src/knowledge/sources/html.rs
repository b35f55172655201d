//! A web page's own content, without the site's menus around it or anything that readers cannot see.

use std::sync::LazyLock;

use htmd::{
    HtmlToMarkdown,
    element_handler::{Element, Handlers},
};
use scraper::{Html, Selector};

use super::{markdown, withheld};
use crate::knowledge::Entry;

const HIDDEN: &str = "script, style, template, [hidden], [style*='display:none' i], [style*='display: none' i], \
    [style*='visibility:hidden' i], [style*='visibility: hidden' i]";

/// A button in a heading, or one that opens a panel, holds the question of an FAQ.
static AROUND_IT: LazyLock<Selector> = LazyLock::new(|| {
    select(&format!(
        "{HIDDEN}, noscript, nav, footer, body > header, aside:not([role=note], main *, article *), svg, img, iframe, dialog, \
        button:not(:is(p, li, dt, h1, h2, h3, h4, h5, h6) *, [aria-controls]), \
        [aria-hidden=true], [role=navigation], [role=banner], :is(h1, h2, h3, h4, h5, h6) > .headerlink"
    ))
});

pub fn hides_its_content(opening_tag: &str) -> bool {
    static SELECTOR: LazyLock<Selector> = LazyLock::new(|| select(HIDDEN));
    let fragment = Html::parse_fragment(&format!("{opening_tag}content"));
    fragment.select(&SELECTOR).any(|element| element.has_children())
}

fn select(selector: &str) -> Selector {
    Selector::parse(selector).expect("a literal selector is valid")
}

/// `None` for a page that asks not to be indexed.
pub fn entry(id: &str, source: &str) -> anyhow::Result<Option<Entry>> {
    let mut page = Html::parse_document(source);
    if withheld::by_robots(&rules_for_robots(&page)) {
        return Ok(None);
    }
    let unwanted: Vec<_> = page.select(&AROUND_IT).map(|element| element.id()).collect();
    unwanted
        .into_iter()
        .for_each(|node| page.tree.get_mut(node).iter_mut().for_each(|node| node.detach()));
    let root = page.root_element();
    let only = |name| {
        Some(root.select(&select(name)).collect::<Vec<_>>()).filter(|found| found.len() == 1)?.pop()
    };
    let content =
        ["main", "[role=main]", "article", "body"].into_iter().find_map(only).unwrap_or(root);
    let converter = HtmlToMarkdown::builder()
        .add_handler(vec!["h1", "h2", "h3", "h4", "h5", "h6"], heading)
        .build();
    let title = root
        .select(&select("title"))
        .next()
        .map(|title| title.text().collect::<String>().trim().to_owned());
    markdown::article(
        id,
        &converter.convert(content.html())?,
        title.filter(|title| !title.is_empty()),
    )
    .map(Some)
}

pub fn links(source: &str) -> Vec<String> {
    let page = Html::parse_document(source);
    let links = select("a[href]:not([rel~=nofollow])");
    let may_follow =
        !rules_for_robots(&page).split([',', ' ']).any(|rule| ["nofollow", "none"].contains(&rule));
    page.select(&links)
        .filter(|_| may_follow)
        .filter_map(|link| link.attr("href"))
        .map(str::to_owned)
        .collect()
}

fn rules_for_robots(page: &Html) -> String {
    static TAG: LazyLock<Selector> = LazyLock::new(|| select("head meta[name=robots i]"));
    page.select(&TAG)
        .filter_map(|tag| tag.attr("content"))
        .collect::<Vec<_>>()
        .join(",")
        .to_lowercase()
}

/// Keeps the heading's id, which is what a citation links to.
fn heading(
    handlers: &dyn Handlers,
    element: &Element,
) -> Option<htmd::element_handler::HandlerResult> {
    let mut result = handlers.fallback(element)?;
    if let Some(id) = element.node.attr("id") {
        result.content = format!("{} {{#{}}}\n\n", result.content.trim_end(), id);
    }
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pages_own_visible_content_is_kept() {
        let page = "<title>Returns | Shop</title><nav>Menu</nav><main><h1>Returns</h1><p hidden>Internal</p>\
            <button>Print</button><h2 id=post><button>By post</button></h2><p style='DISPLAY: NONE'>x</p><aside><p>Use the <button><b>label</b></button>.</aside><script>x()</script></main><footer>Legal</footer>";
        let entry = entry("returns", page).unwrap().unwrap();
        let passages: Vec<_> = entry
            .passages
            .iter()
            .map(|p| (p.heading.as_deref(), p.anchor.as_deref(), &*p.text))
            .collect();
        assert_eq!(
            (entry.title.as_str(), passages),
            ("Returns", vec![(Some("By post"), Some("post"), "Use the **label**.")])
        );
    }
}
